// Three colours that stand for any number of bands, for the methods that compare colours.
#pragma once

#include <span>
#include <vector>

namespace felzen {

/// For each of red, green and blue, a weight per band and then an offset. They project onto the
/// first three principal components of `pixels`, with the first along grey, and keep those pixels
/// within 0..255. `pixels` has `bands` levels each, and NaN where masked.
std::vector<float> principal_colours(std::span<const float> pixels, int bands);

}  // namespace felzen
