#pragma once

#include "host/base/keyed_random.hpp"
#include "host/graph/weighted_graph.hpp"

namespace felzen::ncut {

/// Cuts a graph into `clusters` parts of small normalized cut, then splits those that are not
/// connected.
features::Partition spectral_cut(const features::WeightedGraph& graph, u32 clusters,
                                 features::KeyedRandom random);

}  // namespace felzen::ncut
