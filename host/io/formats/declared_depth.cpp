#include "host/io/formats/declared_depth.hpp"

#include <cstdint>
#include <cstdlib>

#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

constexpr int kFull = 65535;

struct Evidence {
  std::int64_t samples = 0;
  std::int64_t above_white = 0;
  std::int64_t off_scale = 0;  ///< Not what scaling a value up to 16 bits could give.

  // Hot pixels and overlays do not count.
  bool only_strays(std::int64_t count) const { return count <= (samples + 999) / 1000; }
};

Evidence examine(const ImageView& image, int bits) {
  const int shift = 16 - bits;
  const int colours = image.colour_channels();
  Evidence found;
  for_each_pixel(image, [&](std::size_t pixel, auto sample) {
    if ((image.mask.data && !image.mask.data[pixel]) || (image.alpha && sample(colours) == 0))
      return;
    found.samples += colours;
    for (int c = 0; c < colours; ++c) {
      const int value = int(sample(c));
      const int low_bits = value & ((1 << shift) - 1);
      found.above_white += value >> bits != 0;
      // Writers fill the low bits with zeros or with the top bits. Exact scaling is within 1 of
      // that.
      found.off_scale += low_bits != 0 && std::abs(low_bits - (value >> bits)) > 1;
    }
  });
  return found;
}

}  // namespace

ValueRange declared_range(const ImageView& image, int bits, SignificantBits specified) {
  if (image.type != SampleType::u16 || bits < 8 || bits > 15) return image.range;
  const Evidence found = examine(image, bits);
  const bool scaled = found.only_strays(found.off_scale);
  if (!found.only_strays(found.above_white))
    return scaled ? ValueRange::between(0, kFull) : image.range;
  if (scaled && specified == SignificantBits::high) return image.range;
  return ValueRange::between(0, (1 << bits) - 1);
}

}  // namespace felzen::io
