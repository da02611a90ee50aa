#include "tests/support/oracle.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace felzen::test {

ValueRange range_of(const ImageView& image) {
  if (image.range.kind == ValueRange::Kind::given) return image.range;
  if (image.range.kind == ValueRange::Kind::by_type) {
    if (image.type == SampleType::u8) return ValueRange::between(0, 255);
    return ValueRange::between(0, image.type == SampleType::u16 ? 65535 : 1);
  }
  std::vector<double> samples;
  for (int p = 0; p < image.pixels(); ++p)
    for (int c = 0; c < image.colour_channels(); ++c)
      if (!reference::is_masked(image, p % image.width, p / image.width))
        samples.push_back(sample_at(image, p % image.width, p / image.width, c));
  std::ranges::sort(samples);
  if (samples.empty() || samples.front() == samples.back()) return ValueRange::between(0, 255);
  const std::size_t colours = image.colour_channels();
  const std::size_t strays =
      samples.size() < 100 * colours ? 0 : std::max(samples.size() / 1000, colours);
  const double low = samples[strays];
  const double high = samples.rbegin()[strays];
  const double margin = (high - low) / 4;
  if (low < high)
    std::erase_if(samples, [&](double v) { return v <= low - margin || v >= high + margin; });
  return ValueRange::between(samples.front(), samples.back());
}

Labels oracle(const EdgeList& graph, const Options& options) {
  return reference::segment(graph.view(), options);
}

Labels oracle(const ImageView& image, const Options& options) {
  return reference::segment(image, range_of(image), options);
}

Labels numbered(const Labels& groups, int start_label) {
  std::unordered_map<int, int> numbers;
  Labels labels;
  for (const int group : groups)
    labels.push_back(
        group < 0 ? -1 : numbers.try_emplace(group, start_label + numbers.size()).first->second);
  return labels;
}

int segment_count(const Labels& labels) {
  std::set<int> distinct(labels.begin(), labels.end());
  distinct.erase(-1);
  return int(distinct.size());
}

}  // namespace felzen::test
