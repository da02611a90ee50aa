#include "host/jobs/video/framing.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/io/file_error.hpp"
#include "host/io/mask.hpp"
#include "host/io/read_image.hpp"
#include "host/io/resize.hpp"

namespace felzen::jobs {
namespace {

/// 0 if it is left out, and negative if it is no side.
int parse_side(std::string_view text) {
  int side = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), side);
  return text.empty() || (end == text.end() && side > 0) ? side : -1;
}

// Even, as the encoders' usual pixel format needs.
int matching_side(int given, int from_given, int from_other) {
  const double exact = double(given) * from_other / from_given;
  return int(std::clamp(2 * std::round(exact / 2), 1.0, 2e9));
}

}  // namespace

Framing::Framing(const std::string& size, const std::optional<std::filesystem::path>& mask) {
  if (!size.empty()) {
    const std::size_t cross = size.find_first_of("xX");
    if (cross != std::string::npos) {
      width_ = parse_side(std::string_view(size).substr(0, cross));
      height_ = parse_side(std::string_view(size).substr(cross + 1));
    }
    if (width_ < 0 || height_ < 0 || (width_ == 0 && height_ == 0))
      throw InvalidInput("--resize must be WxH, or Wx or xH to keep the aspect, not '" + size +
                         "'");
  }
  if (!mask) return;
  mask_name_ = *mask;
  stencil_ = io::read_mask(*mask);
}

void Framing::mask(io::Image& frame, const io::Image& stencil) const {
  const ImageView& view = stencil.view;
  if (!frame.mask && view.width == frame.view.width && view.height == frame.view.height) {
    frame.mask = stencil.mask;
    frame.view.mask = {frame.mask.get()};
    return;
  }
  io::naming_file(mask_name_, [&] { io::mask_with(frame, stencil); }, {});
}

io::Image Framing::apply(io::Image frame) const {
  const int from_width = frame.view.width;
  const int from_height = frame.view.height;
  int width = from_width;
  int height = from_height;
  if (width_ || height_) {
    width = width_ ? width_ : matching_side(height_, from_height, from_width);
    height = height_ ? height_ : matching_side(width_, from_width, from_height);
  }
  // The mask may have been drawn on a frame of either size.
  const bool mask_last =
      stencil_ && stencil_->view.width == width && stencil_->view.height == height;
  if (stencil_ && !mask_last) mask(frame, *stencil_);
  if (width != from_width || height != from_height) frame = io::resized(frame, width, height);
  if (stencil_ && mask_last) mask(frame, *stencil_);
  return frame;
}

}  // namespace felzen::jobs
