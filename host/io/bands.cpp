#include "host/io/bands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <felzen/error.hpp>

#include "host/io/mask.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

void copy_channel(const ImageView& from, int channel, Image& to, int place) {
  if (from.order == ChannelOrder::bgr && from.colour_channels() >= 3 && channel < 3)
    channel = 2 - channel;
  const std::size_t channels = to.view.channels;
  void* const samples = to.pixels.get();
  for_each_pixel(from, [=](std::size_t pixel, auto sample) {
    static_cast<decltype(sample(0))*>(samples)[pixel * channels + place] = sample(channel);
  });
}

}  // namespace

std::vector<int> checked_bands(std::span<const int> bands, int count) {
  std::vector<int> places;
  for (const int band : bands) {
    if (band < 1 || band > count)
      throw Error(
          fmt::format("has no band {}; --bands counts from 1, and the last is {}", band, count));
    places.push_back(band - 1);
  }
  return places;
}

Image with_bands(Image image, std::span<const int> bands) {
  if (bands.empty()) return image;
  const Image source = image;
  const ImageView& from = source.view;
  std::vector<int> places = checked_bands(bands, from.channels);
  const bool alpha = from.alpha && !std::ranges::contains(places, from.channels - 1);
  if (alpha) places.push_back(from.channels - 1);
  ImageView shape = checked_shape(from.width, from.height, places.size(), from.type);
  shape.alpha = alpha;
  shape.range = from.range;
  shape.mask = from.mask;
  const Image picked = allocate_image(shape);
  image.view = picked.view;
  image.pixels = picked.pixels;
  for (int place = 0; const int channel : places) copy_channel(from, channel, image, place++);
  return image;
}

Image interleaved(std::span<const Image> images) {
  const ImageView& first = images[0].view;
  const int each = first.colour_channels();
  Image image =
      allocate_image(checked_shape(first.width, first.height, each * images.size(), first.type));
  image.view.range = first.range;
  image.georeferencing = images[0].georeferencing;
  for (int place = 0; const Image& part : images) {
    check_same_size(part.view, first, "one of its channels is");
    if (part.view.type != first.type || part.view.colour_channels() != each)
      throw Error("its channels have different types");
    // A depth that one channel's samples contradict does not hold for the image.
    if (part.view.range != first.range) image.view.range = {};
    for (int c = 0; c < each; ++c) copy_channel(part.view, c, image, place++);
    for (std::int64_t i = 0; part.mask && i < first.pixels(); ++i)
      if (!part.mask[i]) mask_out(image, i);
  }
  return image;
}

}  // namespace felzen::io
