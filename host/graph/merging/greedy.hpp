#pragma once

#include "cuda/regions/description.hpp"

namespace felzen::merging {

/// A cost by colour, texture, border contrast and size, which merges towards what people call
/// objects. It reads `Describer::objects`.
float object_cost(const Description& regions, u32 border);

}  // namespace felzen::merging
