#pragma once

#include <felzen/merge_tree.hpp>
#include "cuda/regions/description.hpp"
#include "host/graph/ants/colony.hpp"

namespace felzen::ants {

struct Multilevel {
  double tau;  ///< Regions at this distance or more stay apart.
  int steps;   ///< Of the ants, at each level. Without any, weights alone decide.
  Choice choice;
};

/// Contracts the graph level by level, joining regions that are each other's favourite. A merge's
/// height is its level, from 0. It reads `descriptors::Appearance`.
MergeTree merge_by_levels(Description leaves, const Multilevel& settings,
                          features::KeyedRandom random);

}  // namespace felzen::ants
