#pragma once

#include "host/io/image.hpp"

namespace felzen::io {

/// Masks out the pixels whose bands all equal `nodata` or, where that is NaN, that hold any NaN.
void mask_nodata(Image& image, double nodata);

/// Masks out the pixels that are zero, NaN, transparent or masked in `stencil`, which must have the
/// image's size.
void mask_with(Image& image, const Image& stencil);

}  // namespace felzen::io
