#include "host/eval/metrics/entropy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/io/pixels.hpp"

namespace felzen::eval {
namespace {

double information(double share) { return -share * std::log2(share); }

std::pair<double, double> sample_range(const ImageView& image, int colours) {
  if (image.type == SampleType::u8) return {0, 255};
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  io::for_each_pixel(image, [&](std::size_t, auto sample) {
    for (int channel = 0; channel < colours; ++channel) {
      const auto value = double(sample(channel));
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
  });
  return {low, high};
}

}  // namespace

double entropy(const Partition& partition) {
  double sum = 0;
  for (const int area : partition.areas) sum += information(double(area) / partition.pixels());
  return sum;
}

double joint_entropy(std::span<const Overlap> table, int pixels) {
  double sum = 0;
  for (const Overlap& overlap : table) sum += information(double(overlap.pixels) / pixels);
  return sum;
}

Partition grey_levels(const ImageView& image) {
  const int colours = image.colour_channels() >= 3 ? 3 : 1;
  const int red = image.order == ChannelOrder::bgr ? 2 : 0;
  const auto [low, high] = sample_range(image, colours);
  const double scale = 255 / (high - low);
  std::vector<std::int32_t> grey(image.pixels());
  io::for_each_pixel(image, [&](std::size_t pixel, auto sample) {
    const auto level = [&](int channel) {
      const double value = (double(sample(channel)) - low) * scale + 0.5;
      return value > 0 ? int(std::min(value, 255.0)) : 0;
    };
    grey[pixel] = colours == 1
                      ? level(0)
                      : (77 * level(red) + 150 * level(1) + 29 * level(2 - red) + 128) >> 8;
  });
  return {grey, image.width, image.height};
}

EIndex e_index(const Partition& ours, const Partition& grey) {
  const double layout = entropy(ours);
  return {layout, joint_entropy(overlaps(ours, grey), ours.pixels()) - layout};
}

}  // namespace felzen::eval
