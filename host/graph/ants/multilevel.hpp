#pragma once

#include "host/graph/ants/colony.hpp"
#include "host/graph/feature_graph.hpp"

namespace felzen::ants {

struct Multilevel {
  double tau;  ///< Regions at this distance or more stay apart.
  int steps;   ///< Of the ants, at each level. Without any, weights alone decide.
  Choice choice;
};

/// Contracts the graph level by level, joining regions that are each other's favourite.
features::Partition multilevel_partition(const features::FeatureGraph& graph,
                                         const Multilevel& settings, features::KeyedRandom random);

}  // namespace felzen::ants
