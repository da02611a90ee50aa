#pragma once

#include <vector>

#include "cuda/regions/appearance.hpp"
#include "host/graph/weighted_graph.hpp"

namespace felzen::features {

struct Boundary {
  u32 a;
  u32 b;
  double length;    ///< In pairs of pixels.
  double contrast;  ///< The mean over those pairs, from 0 to 1.
};

/// Superpixels with their looks and the boundaries between them, on the host.
struct FeatureGraph {
  std::vector<Appearance> regions;
  std::vector<Boundary> boundaries;

  /// A link for each boundary, whose weight falls with its contrast and its sides' distance.
  WeightedGraph similarities(double softness) const;
};

/// What a boundary's contrast counts beside the distance of appearances.
inline constexpr double kContrastWeight = 1. / 3;

/// A link's weight, which falls by a factor of e for each `softness` of distance.
double similarity(double distance, double softness);

}  // namespace felzen::features
