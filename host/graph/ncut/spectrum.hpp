#pragma once

#include <vector>

#include "host/graph/weighted_graph.hpp"

namespace felzen::ncut {

/// Eigenvalues in ascending order, and eigenvectors of length 1.
struct Spectrum {
  std::vector<double> values;
  std::vector<std::vector<double>> vectors;
};

/// An error message that names the packages if this build has no eigensolver, and otherwise null.
const char* lack_of_eigensolver();

/// The `count` smallest eigenpairs of D^-1/2 (D - W) D^-1/2. `pieces` are the graph's connected
/// components, which must be fewer than `count`; `count` is at most the number of nodes.
Spectrum smallest_eigenpairs(const features::WeightedGraph& graph,
                             const features::Partition& pieces, u32 count);

}  // namespace felzen::ncut
