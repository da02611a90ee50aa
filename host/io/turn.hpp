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

  /// For an EXIF orientation, from 1 to 8.
  static Turn of_exif(int code) {
    return {.transposed = code >= 5,
            .reverse_x = code == 2 || code == 3 || code == 7 || code == 8,
            .reverse_y = code == 3 || code == 4 || code == 6 || code == 7};
  }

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
