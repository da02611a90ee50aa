// How alike superpixels look, for the normalized cut and the ants. These read
// `descriptors::Appearance`.
#pragma once

#include <span>

#include "cuda/regions/description.hpp"
#include "host/graph/weighted_graph.hpp"

namespace felzen::features {

/// From 0 for histograms of one shape to 1 for disjoint ones, whatever their totals.
double chi_squared(std::span<const double> g, std::span<const double> h);

/// From 0 for regions that look alike to about 1.
double distance(const Description& regions, u32 a, u32 b);

/// What a border's mean contrast adds to the distance of its sides: from 0 to 1/3.
double contrast(const Description& regions, u32 border);

/// A link's weight, which falls by a factor of e for each `softness` of distance.
double similarity(double distance, double softness);

/// A link for each border, whose weight falls with its contrast and its sides' distance.
WeightedGraph similarities(const Description& regions, double softness);

}  // namespace felzen::features
