#include <cmath>
#include <cstdint>
#include <string>

#include <felzen/error.hpp>
#include <felzen/image.hpp>
#include <felzen/limits.hpp>

namespace felzen {
namespace {

void check_size(int width, int height) {
  if (width < 1 || height < 1 || std::int64_t{width} * height > kMaxPixels)
    throw InvalidInput("an image must have 1 to " + std::to_string(kMaxPixels) + " pixels, not " +
                       std::to_string(width) + " x " + std::to_string(height));
}

}  // namespace

void validate(const ConstLabelView& labels) { check_size(labels.width, labels.height); }

void validate(const ImageView& image, const ConstLabelView& labels) {
  validate(image);
  if (labels.width != image.width || labels.height != image.height)
    throw InvalidInput("labels must have their image's width and height");
}

void validate(const ImageView& image) {
  check_size(image.width, image.height);
  if (image.colour_channels() < 1 || image.channels > kMaxChannels)
    throw InvalidInput("an image must have 1 to " + std::to_string(kMaxChannels) +
                       " colour channels, not " + std::to_string(image.colour_channels()));
  const Strides strides = image.actual_strides();
  if ((reinterpret_cast<std::intptr_t>(image.data) | strides.row | strides.pixel |
       strides.channel) %
          sample_bytes(image.type) !=
      0)
    throw InvalidInput("an image's address and strides must be multiples of its sample size");
  const ValueRange range = image.range;
  if (range.kind == ValueRange::Kind::given &&
      (!std::isfinite(range.high - range.low) || range.low >= range.high))
    throw InvalidInput("a range must be finite, with LO below HI");
}

}  // namespace felzen
