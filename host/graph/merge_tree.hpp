#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "host/base/numbers.hpp"

namespace felzen {

/// Where a sequence of merges ends: when `regions` are left, or before the first that costs more
/// than `cost`. By default it does not end early.
struct Cut {
  u32 regions = 0;
  double cost = HUGE_VAL;
};

/// The merges that joined some first regions, its leaves, in their order. It is a forest if merging
/// stopped before one region was left. A region goes by the number of one of its leaves.
class MergeTree {
 public:
  struct Merge {
    u32 kept;      ///< It also names the joint region.
    u32 gone;      ///< It never appears again.
    float height;  ///< The greatest cost so far, so that heights never fall.
  };

  explicit MergeTree(u32 leaves);

  u32 leaves() const { return u32(parents_.size()); }
  std::span<const Merge> merges() const { return merges_; }
  /// How many are left after all merges.
  u32 regions() const { return leaves() - u32(merges_.size()); }

  /// The region that holds a leaf after all merges.
  u32 find(u32 leaf) {
    while (parents_[leaf] != leaf) leaf = parents_[leaf] = parents_[parents_[leaf]];
    return leaf;
  }
  /// Records a merge of two different regions. Costs are not negative.
  void join(u32 kept, u32 gone, float cost);

  /// Each leaf's label after the merges up to `at`, numbered by first appearance from 0. Takes
  /// linear time, so one tree gives many scales cheaply.
  std::vector<i32> cut(Cut at = {}) const;

 private:
  std::vector<u32> parents_;
  std::vector<Merge> merges_;
};

}  // namespace felzen
