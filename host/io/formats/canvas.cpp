#include "host/io/formats/canvas.hpp"

#include <felzen/error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

template <class Sample>
void blend_row(const std::uint8_t* frame_row, const ImageView& frame, std::uint8_t* canvas_row) {
  constexpr double kOpaque = std::numeric_limits<Sample>::max();
  const auto* over = reinterpret_cast<const Sample*>(frame_row);
  auto* under = reinterpret_cast<Sample*>(canvas_row);
  const int alpha = frame.channels - 1;
  for (int x = 0; x < frame.width; ++x, over += frame.channels, under += frame.channels) {
    if (over[alpha] == 0) continue;
    const double front = over[alpha];
    const double back = under[alpha] * (1 - front / kOpaque);
    for (int c = 0; c < alpha; ++c) {
      under[c] = std::lround((over[c] * front + under[c] * back) / (front + back));
    }
    under[alpha] = std::lround(front + back);
  }
}

}  // namespace

Canvas::Canvas(std::uint32_t width, std::uint32_t height)
    : image_{checked_shape(width, height, 1, SampleType::u8)} {}

void Canvas::play(const Image& frame, const FramePlacement& placement) {
  if (placement.disposal == Disposal::keep) {
    show(frame, placement);
  } else if (placement.disposal == Disposal::clear) {
    prepare(frame.view, placement);
    for (int y = 0; y < frame.view.height; ++y) {
      std::fill_n(row_under(placement, y), frame.view.packed_strides().row, 0);
    }
  }
}

Image Canvas::show(const Image& frame, const FramePlacement& placement) {
  const ImageView& view = frame.view;
  prepare(view, placement);
  const std::ptrdiff_t stride = view.packed_strides().row;
  const auto blend =
      view.type == SampleType::u8 ? blend_row<std::uint8_t> : blend_row<std::uint16_t>;
  for (int y = 0; y < view.height; ++y) {
    const std::uint8_t* row = frame.pixels.get() + y * stride;
    if (placement.blend) {
      blend(row, view, row_under(placement, y));
    } else {
      std::copy_n(row, stride, row_under(placement, y));
    }
  }
  return image_;
}

void Canvas::prepare(const ImageView& frame, const FramePlacement& placement) {
  if (std::int64_t{placement.left} + frame.width > image_.view.width ||
      std::int64_t{placement.top} + frame.height > image_.view.height) {
    throw Error("the file is corrupt: a frame lies outside the picture");
  }
  if (image_.pixels) return;
  ImageView shape = frame;
  shape.width = image_.view.width;
  shape.height = image_.view.height;
  image_ = allocate_image(shape);
  std::fill_n(image_.pixels.get(), shape.packed_strides().row * shape.height, 0);
}

std::uint8_t* Canvas::row_under(const FramePlacement& placement, int y) const {
  const Strides strides = image_.view.packed_strides();
  return image_.pixels.get() + (placement.top + y) * strides.row + placement.left * strides.pixel;
}

}  // namespace felzen::io
