// Merges the cheapest pair of neighbours, again and again.
#pragma once

#include <vector>

#include "host/graph/merging/groups.hpp"

namespace felzen::merging {

/// The rule that `agglomerate` follows. It keeps what it knows of each region and border.
class CostModel {
 public:
  virtual ~CostModel() = default;
  /// The border runs from region a to region b.
  virtual float cost(u32 border, u32 a, u32 b) const = 0;
  virtual void join_regions(u32 kept, u32 gone) = 0;
  /// `reversed` if the two run in opposite directions.
  virtual void join_borders(u32 kept, u32 gone, bool reversed) = 0;
};

/// Stops at `target` regions, or before the first cost above `limit`. Returns each region's group.
std::vector<i32> agglomerate(const RegionGraph& graph, CostModel& model, u32 target, double limit);

}  // namespace felzen::merging
