// An image as a graph: blurred pixels, joined by edges that weigh their difference in colour.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include <felzen/reference.hpp>

namespace felzen::reference {
namespace {

/// One channel's levels, which masked pixels lack.
using Plane = std::vector<std::optional<float>>;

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
void blur_line(const Plane& from, Plane& to, int first, int step, int length,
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

Plane smooth_channel(const ImageView& image, int channel, ValueRange range,
                     const Options& options) {
  const int width = image.width;
  const bool swapped = image.order == ChannelOrder::bgr && image.colour_channels() >= 3;
  const int stored = swapped && channel < 3 ? 2 - channel : channel;
  Plane levels(image.pixels());
  for (int p = 0; p < image.pixels(); ++p)
    if (!is_masked(image, p % width, p / width))
      levels[p] = float((sample_at(image, p % width, p / width, stored) - range.low) *
                        (range.high > range.low ? 255 / (range.high - range.low) : 1));
  const std::vector<float> taps = gaussian_taps(options);
  Plane along_x(levels.size());
  for (int y = 0; y < image.height; ++y)
    blur_line(levels, along_x, y * width, 1, width, taps, options.convention);
  for (int x = 0; x < width; ++x)
    blur_line(along_x, levels, x, width, image.height, taps, options.convention);
  return levels;
}

}  // namespace

double sample_at(const ImageView& image, int x, int y, int channel) {
  const Strides strides = image.actual_strides();
  const char* const address = static_cast<const char*>(image.data) + y * strides.row +
                              x * strides.pixel + channel * strides.channel;
  return visit_sample_type(image.type, [&](auto value) {
    std::memcpy(&value, address, sizeof value);
    return double(value);
  });
}

bool is_masked(const ImageView& image, int x, int y) {
  const Strides strides = image.mask_strides();
  return (image.mask.data && image.mask.data[y * strides.row + x * strides.pixel] == 0) ||
         (image.alpha && sample_at(image, x, y, image.channels - 1) == 0);
}

std::vector<WeightedEdge> edges(const ImageView& image, ValueRange range, const Options& options) {
  std::vector<Plane> channels(image.colour_channels());
  for (int c = 0; c < image.colour_channels(); ++c)
    channels[c] = smooth_channel(image, c, range, options);
  constexpr int kSteps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  std::vector<WeightedEdge> list;
  for (int p = 0; p < image.pixels(); ++p) {
    for (int direction = 0; direction < options.connectivity / 2; ++direction) {
      const int x = p % image.width + kSteps[direction][0];
      const int y = p / image.width + kSteps[direction][1];
      const int q = y * image.width + x;
      if (x >= image.width || y < 0 || y >= image.height || !channels[0][p] || !channels[0][q])
        continue;
      float sum = 0;
      for (const Plane& levels : channels) {
        const float difference = levels[p].value_or(0) - levels[q].value_or(0);
        sum += difference * difference;
      }
      list.push_back({p, q, std::sqrt(sum)});
    }
  }
  return list;
}

}  // namespace felzen::reference
