// Merging by the distance of mean colours and the step in colour across the border.
#pragma once

#include <span>

#include "cuda/regions/measurer.hpp"

namespace felzen::merging {

/// One per border of the graph.
std::vector<float> distances(const RegionGraph& graph, ColourSums sums);
/// The mean, less `alpha` standard deviations.
double automatic_threshold(std::span<const float> distances, double alpha);

/// These return each region's group.
std::vector<i32> merge_by_distance(const RegionGraph& graph, ColourSums sums, double alpha,
                                   u32 min_size);
std::vector<i32> merge_by_distance_to(const RegionGraph& graph, ColourSums sums, u32 target);

}  // namespace felzen::merging
