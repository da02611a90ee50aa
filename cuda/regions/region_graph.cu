#include "cuda/regions/region_graph.hpp"

#include "cuda/primitives/region_walks.cuh"

namespace felzen {

RegionGraphBuilder::RegionGraphBuilder(Executor& executor)
    : executor_(executor), adjacency_(executor), areas_(executor.space()) {}

RegionGraph RegionGraphBuilder::build(const LabelMap& map, u32 regions) {
  const u32* const areas = tally_regions(executor_, map, regions, 1, areas_, CountArea{});
  return {executor_.fetch(areas, regions), adjacency_.find(map.labels, map.width, map.height)};
}

}  // namespace felzen
