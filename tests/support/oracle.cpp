#include "tests/support/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>

namespace felzen::test {
namespace {

using Line = std::vector<std::optional<float>>;

std::vector<float> gaussian_taps(const Options& options) {
  const float sigma = std::max(options.sigma, 0.01f);
  int radius = int(std::ceil(4.0 * sigma));
  if (options.convention == Convention::scikit_image) radius = int(std::floor(4.0 * sigma + 0.5));
  if (options.convention == Convention::opencv)
    radius = ((int(std::rint(8.0 * sigma + 1)) | 1) - 1) / 2;
  std::vector<float> taps;
  float side = 0;
  for (int i = 0; i <= radius; ++i) {
    const float z = float(i) / sigma;
    taps.push_back(float(std::exp(-0.5 * double(z * z))));
    if (i > 0) side += taps[i];
  }
  const float total = 2 * side + taps[0];
  for (float& tap : taps) tap /= total;
  return taps;
}

int fold(int i, int length, Convention convention) {
  if (convention == Convention::original || length == 1) return std::clamp(i, 0, length - 1);
  const int repeat = convention == Convention::scikit_image;
  while (i < 0 || i >= length) i = i < 0 ? -i - repeat : 2 * (length - 1) - i + repeat;
  return i;
}

// Blurs the `length` values that lie `step` apart from `first`.
void blur_line(const Line& from, Line& to, int first, int step, int length,
               const std::vector<float>& taps, Convention convention) {
  const auto at = [&](int i) { return from[first + fold(i, length, convention) * step]; };
  for (int i = 0; i < length; ++i) {
    const std::optional<float> centre = at(i);
    if (!centre) continue;
    float before = *centre;
    float after = *centre;
    float sum = taps[0] * *centre;
    for (int tap = 1; tap < int(taps.size()); ++tap) {
      before = at(i - tap).value_or(before);
      after = at(i + tap).value_or(after);
      sum += taps[tap] * (before + after);
    }
    to[first + i * step] = sum;
  }
}

ValueRange range_of(const ImageView& image) {
  if (image.range.kind == ValueRange::Kind::given) return image.range;
  if (image.range.kind == ValueRange::Kind::by_type) {
    if (image.type == SampleType::u8) return ValueRange::between(0, 255);
    return ValueRange::between(0, image.type == SampleType::u16 ? 65535 : 1);
  }
  std::vector<double> samples;
  for (int p = 0; p < image.pixels(); ++p)
    for (int c = 0; c < image.colour_channels(); ++c)
      if (!oracle_masked(image, p % image.width, p / image.width))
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

Line smooth_channel(const ImageView& image, int channel, ValueRange range, const Options& options) {
  const int width = image.width;
  const bool swapped = image.order == ChannelOrder::bgr && image.colour_channels() >= 3;
  const int stored = swapped && channel < 3 ? 2 - channel : channel;
  Line levels(image.pixels());
  for (int p = 0; p < image.pixels(); ++p)
    if (!oracle_masked(image, p % width, p / width))
      levels[p] = float((sample_at(image, p % width, p / width, stored) - range.low) *
                        (255 / (range.high - range.low)));
  const std::vector<float> taps = gaussian_taps(options);
  Line along_x(levels.size());
  for (int y = 0; y < image.height; ++y)
    blur_line(levels, along_x, y * width, 1, width, taps, options.convention);
  for (int x = 0; x < width; ++x)
    blur_line(along_x, levels, x, width, image.height, taps, options.convention);
  return levels;
}

}  // namespace

bool oracle_masked(const ImageView& image, int x, int y) {
  const Strides strides = image.mask_strides();
  return (image.mask.data && image.mask.data[y * strides.row + x * strides.pixel] == 0) ||
         (image.alpha && sample_at(image, x, y, image.channels - 1) == 0);
}

EdgeList oracle_edges(const ImageView& image, const Options& options) {
  const ValueRange range = range_of(image);
  std::vector<Line> channels(image.colour_channels());
  for (int c = 0; c < image.colour_channels(); ++c)
    channels[c] = smooth_channel(image, c, range, options);
  constexpr int kSteps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  EdgeList graph{int(image.pixels())};
  for (int p = 0; p < graph.nodes; ++p) {
    for (int direction = 0; direction < options.connectivity / 2; ++direction) {
      const int x = p % image.width + kSteps[direction][0];
      const int y = p / image.width + kSteps[direction][1];
      const int q = y * image.width + x;
      if (x >= image.width || y < 0 || y >= image.height || !channels[0][p] || !channels[0][q])
        continue;
      float sum = 0;
      for (const Line& levels : channels) {
        const float difference = levels[p].value_or(0) - levels[q].value_or(0);
        sum += difference * difference;
      }
      graph.edges.push_back({p, q, std::sqrt(sum)});
    }
  }
  return graph;
}

Labels oracle(const EdgeList& graph, const Options& options) {
  std::vector<WeightedEdge> edges = graph.edges;
  std::ranges::stable_sort(edges, {}, &WeightedEdge::weight);
  Labels parent(graph.nodes);
  std::iota(parent.begin(), parent.end(), 0);
  std::vector<int> size(graph.nodes, 1);
  std::vector<float> threshold(graph.nodes, options.k);
  const auto find = [&](int x) {
    while (parent[x] != x) x = parent[x];
    return x;
  };
  for (const bool size_pass : {false, true}) {
    for (const WeightedEdge& edge : edges) {
      int a = find(edge.a);
      int b = find(edge.b);
      const bool joins = size_pass ? size[a] < options.min_size || size[b] < options.min_size
                                   : edge.weight <= threshold[a] && edge.weight <= threshold[b];
      if (a == b || !joins) continue;
      if (size[a] < size[b]) std::swap(a, b);
      parent[b] = a;
      size[a] += size[b];
      threshold[a] = edge.weight + options.k / float(size[a]);
    }
  }
  Labels roots(graph.nodes);
  for (int node = 0; node < graph.nodes; ++node) roots[node] = find(node);
  return numbered(roots, options.start_label);
}

Labels oracle(const ImageView& image, const Options& options) {
  Options on_graph = options;
  if (options.convention == Convention::scikit_image && options.k == 0) on_graph.k = -1;
  Labels groups = oracle(oracle_edges(image, options), on_graph);
  for (int p = 0; p < image.pixels(); ++p)
    if (oracle_masked(image, p % image.width, p / image.width)) groups[p] = -1;
  return numbered(groups, options.start_label);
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
