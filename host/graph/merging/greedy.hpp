// Merges the cheapest pair of neighbours, again and again.
#pragma once

#include <functional>

#include <felzen/merge_tree.hpp>
#include "cuda/regions/description.hpp"

namespace felzen::merging {

/// Of merging the two sides of a border. It is not negative.
using Cost = std::function<float(const Description& regions, u32 border)>;

/// Ward's weight for a pair of regions: about the smaller area.
inline double reduced_area(double a, double b) { return a * b / (a + b); }

/// Grows the tree as far as `stop`. Of equal costs, the border with the lower number goes first.
/// If given, `permits` is asked before each merge, with one of its two regions.
MergeTree merge_greedily(Description leaves, const Cost& cost, Cut stop,
                         const std::function<bool(u32 region)>& permits = {});

}  // namespace felzen::merging
