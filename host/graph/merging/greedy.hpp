// Greedy merging by colour, texture, border contrast and size, towards what people call objects.
#pragma once

#include "cuda/regions/measurer.hpp"

namespace felzen::merging {

/// Stops at `target` regions, or before the first cost above `limit`. Returns each region's group.
std::vector<i32> merge_greedily(const RegionGraph& graph, Appearance appearance, u32 target,
                                double limit);

}  // namespace felzen::merging
