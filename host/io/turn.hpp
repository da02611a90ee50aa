// All in the header, as the video module links no library of ours.
#pragma once

#include <felzen/image.hpp>

#include <utility>

namespace felzen::io {

/// How stored pixels are mirrored and then transposed to stand upright.
struct Turn {
  bool transposed = false;
  bool reverse_x = false;
  bool reverse_y = false;

  /// The same memory, with other strides.
  ImageView applied_to(ImageView view) const {
    Strides strides = view.actual_strides();
    const auto reverse = [&](std::ptrdiff_t& stride, int length) {
      view.data = static_cast<const char*>(view.data) + stride * (length - 1);
      stride = -stride;
    };
    if (reverse_x) reverse(strides.pixel, view.width);
    if (reverse_y) reverse(strides.row, view.height);
    if (transposed) {
      std::swap(strides.pixel, strides.row);
      std::swap(view.width, view.height);
    }
    view.strides = strides;
    return view;
  }
};

}  // namespace felzen::io
