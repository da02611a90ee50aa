// Merges the cheapest pair of neighbours, again and again.
#pragma once

#include <functional>

#include "cuda/regions/description.hpp"
#include "host/graph/merge_tree.hpp"

namespace felzen::merging {

/// Of merging the two sides of a border. It is not negative.
using Cost = std::function<float(const Description& regions, u32 border)>;

/// Ward's weight for a pair of regions: about the smaller area.
inline double reduced_area(double a, double b) { return a * b / (a + b); }

/// Grows the tree as far as `stop`. Of equal costs, the border with the lower number goes first.
/// If given, `permits` is asked before each merge, with one of its two regions.
MergeTree merge_greedily(Description leaves, const Cost& cost, Cut stop,
                         const std::function<bool(u32 region)>& permits = {});

/// By colour, texture, border contrast and size, which merges towards what people call objects.
/// It reads `descriptors::Objects`.
float object_cost(const Description& regions, u32 border);

}  // namespace felzen::merging
