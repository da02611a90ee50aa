#include "host/graph/feature_graph.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace felzen::features {

// The limit keeps the lightest link well above the rounding of a sum of weights.
double similarity(double distance, double softness) {
  return std::exp(-std::min(distance, 1.) / softness);
}

WeightedGraph FeatureGraph::similarities(double softness) const {
  std::vector<Link> links;
  links.reserve(boundaries.size());
  for (const auto& [a, b, length, contrast] : boundaries)
    links.push_back(
        {a, b,
         similarity(distance(regions[a], regions[b]) + kContrastWeight * contrast, softness)});
  return {u32(regions.size()), std::move(links)};
}

}  // namespace felzen::features
