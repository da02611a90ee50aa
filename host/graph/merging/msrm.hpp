// Maximal similarity region merging (Ning, Zhang, Zhang and Wu, 2010).
#pragma once

#include <span>

#include "host/graph/merging/similarity.hpp"

namespace felzen::merging {

/// Merges pairs that are each other's most similar neighbour and at least `least` alike, in
/// rounds, down to `target` regions. Returns each region's group.
std::vector<i32> merge_most_similar(const RegionGraph& graph, Similarity& similarity, double least,
                                    u32 target);

/// Grows the marked regions. Returns 0 for each region of the background, and 1 for the others.
std::vector<i32> separate_object(const RegionGraph& graph, Similarity& similarity,
                                 std::span<const Marker> markers);

}  // namespace felzen::merging
