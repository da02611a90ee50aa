#pragma once

#include "host/graph/ants/colony.hpp"

namespace felzen::ants {

/// The components of the links that hold pheromone, once their normalized cut has settled.
features::Partition flat_partition(const features::WeightedGraph& graph, Choice choice,
                                   features::KeyedRandom random);

}  // namespace felzen::ants
