#pragma once

#include <span>

#include "host/io/image.hpp"

namespace felzen::io {

/// Bands as users count them, from 1, become places from 0. Throws for one past `count`.
std::vector<int> checked_bands(std::span<const int> bands, int count);

/// Only those bands, in that order, or all if there are none. Alpha counts as the last band. It
/// becomes data if it is among them, and otherwise goes on masking.
Image with_bands(Image image, std::span<const int> bands);

/// Images of one size and type, as the channels of one.
Image interleaved(std::span<const Image> images);

}  // namespace felzen::io
