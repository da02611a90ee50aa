#pragma once

#include <vector>

#include "cuda/core/edge.hpp"
#include "cuda/core/forest.hpp"
#include "cuda/regions/region_graph.hpp"

namespace felzen::merging {

/// Regions as disjoint sets, each with its area.
class Groups {
 public:
  explicit Groups(const RegionGraph& graph) {
    for (const u32 area : graph.areas) nodes_.push_back(Node::root(area));
  }

  Forest forest() { return {nodes_.data()}; }
  u32 find(u32 region) { return forest().find(region); }
  u32 area(u32 root) const { return nodes_[root].size(); }

  /// Both are roots, and `kept` stays one.
  void join(u32 kept, u32 gone) {
    nodes_[kept] = Node::root(area(kept) + area(gone));
    nodes_[gone].link = i32(kept);
  }

  /// Each region's root.
  std::vector<i32> roots() {
    std::vector<i32> list(nodes_.size());
    for (u32 region = 0; region < list.size(); ++region) list[region] = i32(find(region));
    return list;
  }

 private:
  std::vector<Node> nodes_;
};

}  // namespace felzen::merging
