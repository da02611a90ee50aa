// A small graph of similarities, on the host.
#pragma once

#include <span>
#include <vector>

#include <felzen/merge_tree.hpp>

#include "host/base/numbers.hpp"

namespace felzen::features {

struct Link {
  u32 a;
  u32 b;
  double weight;  ///< Above 0. Higher is more alike.
};

/// A part for each node, numbered by first appearance from 0.
struct Partition {
  std::vector<i32> part_of;
  u32 parts = 0;
};

class WeightedGraph {
 public:
  struct Neighbour {
    u32 node;
    u32 link;
  };

  WeightedGraph(u32 nodes, std::vector<Link> links);

  u32 nodes() const { return u32(degrees_.size()); }
  const std::vector<Link>& links() const { return links_; }
  std::span<const Neighbour> neighbours(u32 node) const {
    return {neighbours_.data() + starts_[node], starts_[node + 1] - starts_[node]};
  }
  /// The sum of a node's weights.
  double degree(u32 node) const { return degrees_[node]; }

  /// The connected components of the links for which `joins(index)` holds.
  template <class Joins>
  Partition components(const Joins& joins) const {
    MergeTree tree(nodes());
    for (u32 i = 0; i < links_.size(); ++i)
      if (joins(i)) tree.join(links_[i].a, links_[i].b);
    return {tree.cut(), tree.regions()};
  }

  /// The sum, over parts, of the weight that leaves the part as a share of its degrees.
  double normalized_cut(const Partition& partition) const;

 private:
  std::vector<Link> links_;
  std::vector<double> degrees_;
  std::vector<u32> starts_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace felzen::features
