#pragma once

#include "host/io/image.hpp"

namespace felzen::io {

/// Averages areas to shrink, and interpolates to enlarge. A pixel is masked if any of those that it
/// comes from is. The range is kept, and markers and georeferencing are not.
Image resized(const Image& image, int width, int height);

}  // namespace felzen::io
