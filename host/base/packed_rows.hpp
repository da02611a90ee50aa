#pragma once

#include <algorithm>

#include <felzen/image.hpp>

namespace felzen {

/// Copies an image's samples, which are in host memory, into packed and interleaved rows.
inline void pack_rows(const ImageView& image, std::uint8_t* to) {
  const Strides from = image.actual_strides();
  const Strides packed = image.packed_strides();
  const bool rows_are_packed =
      from.pixel == packed.pixel && (image.channels == 1 || from.channel == packed.channel);
  for (int y = 0; y < image.height; ++y) {
    const auto* const row = static_cast<const std::uint8_t*>(image.data) + y * from.row;
    if (rows_are_packed) to = std::copy_n(row, packed.row, to);
    for (int x = 0; !rows_are_packed && x < image.width; ++x)
      for (int c = 0; c < image.channels; ++c)
        to = std::copy_n(row + x * from.pixel + c * from.channel, packed.channel, to);
  }
}

}  // namespace felzen
