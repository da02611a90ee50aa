#include "host/io/pixels.hpp"

#include <fmt/format.h>
#include <felzen/error.hpp>
#include <felzen/limits.hpp>

#include "host/io/bytes.hpp"

namespace felzen::io {

ImageView checked_shape(std::uint64_t width, std::uint64_t height, std::uint64_t channels,
                        SampleType type) {
  if (width == 0 || height == 0 || channels == 0) throw Error("the image has no pixels");
  if (width > kMaxPixels / height) {
    throw Error(fmt::format("{} x {} is past the limit of {} megapixels", width, height,
                            kMaxPixels / 1'000'000));
  }
  if (channels > kMaxChannels) {
    throw Error(fmt::format("{} channels are past the limit of {}", channels, kMaxChannels));
  }
  return {.width = static_cast<int>(width),
          .height = static_cast<int>(height),
          .channels = static_cast<int>(channels),
          .type = type};
}

void check_same_size(const ImageView& view, const ImageView& image, std::string_view subject) {
  if (view.width != image.width || view.height != image.height) {
    throw Error(fmt::format("{} {} x {}, but the image is {} x {}", subject, view.width,
                            view.height, image.width, image.height));
  }
}

Image allocate_image(const ImageView& shape) {
  Image image{.view = shape, .pixels = allocate(shape.packed_strides().row * shape.height)};
  image.view.data = image.pixels.get();
  image.view.strides.reset();
  return image;
}

void set_white_level(Image& image, std::uint32_t white) {
  if (white == 255 || white == 65535) return;
  if (255 % white != 0) {
    image.view.range = ValueRange::between(0, white);
    return;
  }
  const std::uint8_t factor = 255 / white;
  for (std::uint8_t& sample : samples_of<std::uint8_t>(image)) sample *= factor;
}

void view_as_grey_if_colourless(ImageView& view) {
  bool grey = true;
  for_each_pixel(view, [&](std::size_t, auto sample) {
    grey = grey && sample(0) == sample(1) && sample(1) == sample(2);
  });
  if (!grey) return;
  const Strides strides = view.actual_strides();
  view.strides = strides;
  view.data = static_cast<const std::uint8_t*>(view.data) + 2 * strides.channel;
  view.channels -= 2;
}

void check_fits_signed(const ImageView& view) {
  for_each_pixel(view, [&](std::size_t, auto sample) {
    for (int channel = 0; channel < view.channels; ++channel) {
      if (static_cast<double>(sample(channel)) < 0) {
        throw Error("unsigned values of 2^63 and more are not supported");
      }
    }
  });
}

}  // namespace felzen::io
