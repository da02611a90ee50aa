#pragma once

#include <string_view>

#include "host/io/image.hpp"

namespace felzen::io {

inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// The orientation in an EXIF block. Like a viewer, it takes a damaged block for 1, upright.
int exif_orientation(std::string_view exif);

/// Turns pixels and mask upright, into packed rows. Only orientations 2 to 8 change anything.
Image turn_upright(Image image, int orientation);

}  // namespace felzen::io
