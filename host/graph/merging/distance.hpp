// Merging by the distance of mean colours and the step in colour across the border. These read
// `descriptors::MeanColours`.
#pragma once

#include <span>

#include <felzen/merge_tree.hpp>
#include "cuda/regions/description.hpp"

namespace felzen::merging {

/// One per border.
std::vector<float> distances(const Description& regions);
/// The mean, less `alpha` standard deviations.
double automatic_threshold(std::span<const float> distances, double alpha);

/// Visits each border once, by ascending distance. Its sides merge if that is below the automatic
/// threshold, or if either has fewer than `min_size` pixels.
MergeTree merge_by_distance(Description leaves, double alpha, u32 min_size);

/// The distance as a cost for `merge_greedily`.
float distance_cost(const Description& regions, u32 border);

}  // namespace felzen::merging
