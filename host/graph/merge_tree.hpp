#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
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

  explicit MergeTree(u32 leaves) : parents_(leaves) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  u32 leaves() const { return u32(parents_.size()); }
  std::span<const Merge> merges() const { return merges_; }
  /// How many are left after all merges.
  u32 regions() const { return leaves() - u32(merges_.size()); }

  /// The region that holds a leaf after all merges.
  u32 find(u32 leaf) {
    while (parents_[leaf] != leaf) leaf = parents_[leaf] = parents_[parents_[leaf]];
    return leaf;
  }

  /// Merges the regions that hold two leaves, if they differ. Costs are not negative.
  void join(u32 kept, u32 gone, float cost = 0) {
    kept = find(kept);
    gone = find(gone);
    if (kept == gone) return;
    parents_[gone] = kept;
    merges_.push_back({kept, gone, std::max(merges_.empty() ? 0 : merges_.back().height, cost)});
  }

  /// Each leaf's label after the merges up to `at`, numbered by first appearance from 0. Takes
  /// linear time, so one tree gives many scales cheaply.
  std::vector<i32> cut(Cut at = {}) const {
    const auto cheap =
        std::ranges::upper_bound(merges_, at.cost, {}, &Merge::height) - merges_.begin();
    const u32 taken = std::min(u32(cheap), leaves() - std::min(at.regions, leaves()));
    std::vector<i32> labels(leaves());
    std::iota(labels.begin(), labels.end(), 0);
    // Going backwards, a kept region already knows where it ends up.
    for (u32 i = taken; i-- > 0;) labels[merges_[i].gone] = labels[merges_[i].kept];
    std::vector<i32> numbers(leaves(), -1);
    for (i32 next = 0; i32& label : labels) {
      if (numbers[label] < 0) numbers[label] = next++;
      label = numbers[label];
    }
    return labels;
  }

 private:
  std::vector<u32> parents_;
  std::vector<Merge> merges_;
};

}  // namespace felzen
