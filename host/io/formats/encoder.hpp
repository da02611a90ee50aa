#pragma once

#include <cstdint>
#include <string>

#include "host/io/image.hpp"

namespace felzen {
struct Hierarchy;
}

namespace felzen::io {

// Each returns the bytes of a file, and throws `Error` with a cause that names no file.

std::string encode_label_png(ConstLabelView labels);
/// The rows are divided among the `pages`.
std::string encode_label_tiff(ConstLabelView labels, const GeoTags* georeferencing, int pages = 1);
std::string encode_rgb_png(const std::uint8_t* packed_rgb, int width, int height);
std::string encode_rgb_jpeg(const std::uint8_t* packed_rgb, int width, int height);
std::string encode_tree(const Hierarchy& hierarchy);

/// The array follows it as it lies in memory. `type` is NumPy's code, such as "<i4".
std::string encode_npy_header(std::string_view type, const std::vector<std::int64_t>& shape);

}  // namespace felzen::io
