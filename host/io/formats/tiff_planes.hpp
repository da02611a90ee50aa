// What OME-TIFF and ImageJ say about a file's pages: which are channels, slices and times.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

namespace felzen::io {

struct Planes {
  /// For each image, its channels' pages. Slices come first, then times, then series.
  std::vector<std::vector<std::size_t>> images;
  std::size_t slices = 0;                          ///< Per volume, or 0 if the file does not say.
  std::optional<std::array<double, 3>> spacing{};  ///< Along z, y and x.
};

/// Each page is an image if the description says nothing, or does not fit that many `pages`.
/// `pixel_size` is that along y and x by the TIFF's resolution, which ImageJ uses.
Planes planes_of(std::string_view description, std::size_t pages, int samples_per_pixel,
                 std::array<double, 2> pixel_size);

}  // namespace felzen::io
