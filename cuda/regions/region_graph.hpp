#pragma once

#include <vector>

#include "cuda/core/label_map.hpp"
#include "cuda/regions/adjacency.hpp"

namespace felzen {

/// Regions and their shared borders, on the host. `tally_regions` gives their histograms.
struct RegionGraph {
  std::vector<u32> areas;
  std::vector<Adjacency> borders;  ///< With a < b, sorted by (a, b).

  u32 regions() const { return u32(areas.size()); }
};

class RegionGraphBuilder {
 public:
  explicit RegionGraphBuilder(Executor& executor);

  /// The labels of `map` are below `regions`. Waits.
  RegionGraph build(const LabelMap& map, u32 regions);

 private:
  Executor& executor_;
  AdjacencyFinder adjacency_;
  Buffer<u32> areas_;
};

}  // namespace felzen
