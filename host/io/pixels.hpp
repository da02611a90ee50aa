#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "host/io/image.hpp"

namespace felzen::io {

/// Describes packed pixels, without their memory. Throws past the limits.
ImageView checked_shape(std::uint64_t width, std::uint64_t height, std::uint64_t channels,
                        SampleType type);

/// For a file that goes with `image` pixel by pixel. `subject` opens the message: "the mask is".
void check_same_size(const ImageView& view, const ImageView& image, std::string_view subject);

/// Uninitialised packed pixels for `shape`.
Image allocate_image(const ImageView& shape);

/// The samples of an image whose buffer holds nothing else.
template <class Sample>
std::span<Sample> samples_of(const Image& image) {
  return {reinterpret_cast<Sample*>(image.pixels.get()),
          static_cast<std::size_t>(image.view.pixels() * image.view.channels)};
}

/// Calls `visitor(index, sample)` for each pixel in raster order. `sample(c)` gives channel c.
template <class Visitor>
void for_each_pixel(const ImageView& view, const Visitor& visitor) {
  visit_sample_type(view.type, [&]<class Sample>(Sample) {
    const Strides strides = view.actual_strides();
    std::size_t index = 0;
    for (int y = 0; y < view.height; ++y) {
      const auto* row = static_cast<const std::uint8_t*>(view.data) + y * strides.row;
      for (int x = 0; x < view.width; ++x) {
        visitor(index++, [&](int channel) {
          return *reinterpret_cast<const Sample*>(row + x * strides.pixel +
                                                  channel * strides.channel);
        });
      }
    }
  });
}

/// Makes `white` count as 255: by exact scaling where there is one, or else by the view's range.
void set_white_level(Image& image, std::uint32_t white);

/// Views expanded palette pixels as one channel if all are grey, like the same picture in a grey
/// file.
void view_as_grey_if_colourless(ImageView& view);

/// Packed CMYK with inverted inks to RGB, in place. Further channels follow as they were.
template <class Sample>
void inks_to_rgb(Image& image) {
  const std::span<Sample> samples = samples_of<Sample>(image);
  const int channels = image.view.channels;
  Sample* to = samples.data();
  for (std::size_t i = 0; i < samples.size(); i += channels) {
    const Sample black = samples[i + 3];
    for (int c = 0; c < 3; ++c) {
      const std::uint32_t ink = static_cast<Sample>(~samples[i + c]);
      *to++ = black - (ink * black >> 8 * sizeof(Sample));
    }
    for (int c = 4; c < channels; ++c) *to++ = samples[i + c];
  }
  --image.view.channels;
}

inline float half_to_float(std::uint16_t half) {
  const std::uint32_t bits = (half & 0x7fffU) << 13;
  const bool finite = (half & 0x7c00) != 0x7c00;
  const float magnitude =
      finite ? std::bit_cast<float>(bits) * 0x1p112f : std::bit_cast<float>(bits | 0x7f800000);
  return half >> 15 ? -magnitude : magnitude;
}

/// For unsigned 64-bit samples that are viewed as signed. Throws if that changes one.
void check_fits_signed(const ImageView& view);

}  // namespace felzen::io
