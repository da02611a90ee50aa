// Maximal similarity region merging (Ning, Zhang, Zhang and Wu, 2010).
#pragma once

#include <span>

#include <felzen/merge_tree.hpp>
#include "cuda/regions/description.hpp"

namespace felzen::merging {

/// From 0 to 1. In the tree, a merge costs 1 less its similarity.
using Similarity = float (*)(const Description& regions, u32 a, u32 b);

/// It reads `Describer::palettes`.
float colour_similarity(const Description& regions, u32 a, u32 b);
/// These two read `descriptors::PixelPairs`.
float difference_similarity(const Description& regions, u32 a, u32 b);
float sum_and_difference_similarity(const Description& regions, u32 a, u32 b);

/// Merges pairs that are each other's most similar neighbour and at least `least` alike, in
/// rounds, down to `target` regions.
MergeTree merge_most_similar(Description leaves, Similarity similarity, double least, u32 target);

/// Grows the marked regions. Returns 0 for each leaf of the background, and 1 for the others.
std::vector<i32> separate_object(Description leaves, Similarity similarity,
                                 std::span<const Marker> markers);

}  // namespace felzen::merging
