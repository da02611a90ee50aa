#pragma once

#include <cstdint>
#include <string>

#include "host/io/image.hpp"

namespace felzen::io {

// Each returns the bytes of a file, and throws `Error` with a cause that names no file.

std::string encode_label_png(ConstLabelView labels);
std::string encode_label_tiff(ConstLabelView labels, const GeoTags* georeferencing);
std::string encode_rgb_png(const std::uint8_t* packed_rgb, int width, int height);
std::string encode_rgb_jpeg(const std::uint8_t* packed_rgb, int width, int height);

/// The labels follow it as they lie in memory.
std::string encode_label_npy_header(ConstLabelView labels);

}  // namespace felzen::io
