#include "host/io/resize.hpp"

#include <cstdlib>
#include <utility>

#include "host/io/bytes.hpp"
#include "host/io/formats/opencv_module.hpp"
#include "host/io/module.hpp"
#include "host/io/pixels.hpp"
#include "host/io/turn.hpp"

namespace felzen::io {
namespace {

Image resized_by_opencv(const ImageView& view, int width, int height) {
  static auto* const resize = reinterpret_cast<decltype(&felzen_opencv_resize)>(
      module_symbol("libfelzen_opencv.so", "felzen_opencv_resize"));
  Image image{view};
  image.view.width = width;
  image.view.height = height;
  image.view.strides.reset();
  image.view.mask = {};
  image.pixels = allocate(image.view.packed_strides().row * height);
  image.view.data = image.pixels.get();
  resize(view, image.view);
  return image;
}

bool opencv_can_resize(const ImageView& view) {
  using enum SampleType;
  const Strides given = view.actual_strides();
  const Strides packed = view.packed_strides();
  return (view.type == u8 || view.type == u16 || view.type == f32 || view.type == f64) &&
         given.pixel == packed.pixel && given.row >= packed.row &&
         (view.channels == 1 || given.channel == packed.channel);
}

template <class Sample>
Image packed_as(const ImageView& view, SampleType type) {
  Image image{view};
  image.view.type = type;
  image.view.strides.reset();
  image.pixels = allocate(sizeof(Sample) * view.pixels() * view.channels);
  image.view.data = image.pixels.get();
  auto* const samples = reinterpret_cast<Sample*>(image.pixels.get());
  for_each_pixel(view, [&](std::size_t pixel, auto sample) {
    for (int c = 0; c < view.channels; ++c)
      samples[pixel * view.channels + c] = Sample(double(sample(c)));
  });
  return image;
}

Image packed_for_opencv(const ImageView& view) {
  if (view.type == SampleType::u8) return packed_as<std::uint8_t>(view, view.type);
  if (view.type == SampleType::u16) return packed_as<std::uint16_t>(view, view.type);
  return packed_as<double>(view, SampleType::f64);
}

Image resized_samples(const ImageView& view, int width, int height) {
  // A turned frame is resized as it lies in memory, and then turned again.
  const Strides strides = view.actual_strides();
  const bool transposed = std::abs(strides.pixel) > std::abs(strides.row);
  const Turn back{transposed, strides.pixel < 0, strides.row < 0};
  ImageView stored = back.applied_to(view);
  Image copy;
  if (!opencv_can_resize(stored)) {
    copy = packed_for_opencv(stored);
    stored = copy.view;
  }
  Turn forth = back;
  if (transposed) {
    std::swap(width, height);
    std::swap(forth.reverse_x, forth.reverse_y);
  }
  Image image = resized_by_opencv(stored, width, height);
  image.view = forth.applied_to(image.view);
  return image;
}

}  // namespace

Image resized(const Image& image, int width, int height) {
  checked_shape(width, height, image.view.channels, image.view.type);
  Image result = resized_samples(image.view, width, height);
  if (!image.mask) return result;
  // In floats, so that no masked pixel's share is rounded away.
  std::vector<float> masked(image.view.pixels());
  for (std::size_t i = 0; i < masked.size(); ++i) masked[i] = image.mask[i] == 0;
  const Image shares = resized_by_opencv(
      {masked.data(), image.view.width, image.view.height, 1, SampleType::f32}, width, height);
  result.mask = allocate(result.view.pixels());
  for (std::int64_t i = 0; i < result.view.pixels(); ++i)
    result.mask[i] = static_cast<const float*>(shares.view.data)[i] == 0;
  result.view.mask = {result.mask.get()};
  return result;
}

}  // namespace felzen::io
