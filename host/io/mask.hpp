#pragma once

#include <span>

#include "host/io/image.hpp"

namespace felzen::io {

/// The mask comes into being with its first masked pixel.
void mask_out(Image& image, std::size_t pixel);

/// Masks out the pixels at which any channel equals its entry in `nodata`. NaN equals NaN.
void mask_nodata(Image& image, std::span<const std::optional<double>> nodata);

/// Masks out the pixels that are zero, NaN, transparent or masked in `stencil`, which must have the
/// image's size.
void mask_with(Image& image, const Image& stencil);

}  // namespace felzen::io
