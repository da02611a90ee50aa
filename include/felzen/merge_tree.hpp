// One segmentation at every scale. `Segmenter::merge_tree` makes it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <felzen/segmenter.hpp>

namespace felzen {

/// Where a sequence of merges ends: when `regions` are left, or before the first that costs more
/// than `cost`. By default it does not end early.
struct Cut {
  std::uint32_t regions = 0;
  double cost = HUGE_VAL;
};

/// The merges that joined some first regions, its leaves, in their order. It is a forest if merging
/// stopped before one region was left. A region goes by the number of one of its leaves.
class MergeTree {
 public:
  struct Merge {
    std::uint32_t kept;  ///< It also names the joint region.
    std::uint32_t gone;  ///< It never appears again.
    float height;        ///< The greatest cost so far, so that heights never fall.
  };

  explicit MergeTree(std::uint32_t leaves) : parents_(leaves) {
    std::iota(parents_.begin(), parents_.end(), 0);  // NOLINT(modernize-use-ranges): C++20.
  }

  std::uint32_t leaves() const { return std::uint32_t(parents_.size()); }
  std::span<const Merge> merges() const { return merges_; }
  /// How many are left after all merges.
  std::uint32_t regions() const { return leaves() - std::uint32_t(merges_.size()); }

  /// The region that holds a leaf after all merges.
  std::uint32_t find(std::uint32_t leaf) {
    while (parents_[leaf] != leaf) leaf = parents_[leaf] = parents_[parents_[leaf]];
    return leaf;
  }

  /// Merges the regions that hold two leaves, if they differ. Costs are not negative.
  void join(std::uint32_t kept, std::uint32_t gone, float cost = 0) {
    kept = find(kept);
    gone = find(gone);
    if (kept == gone) return;
    parents_[gone] = kept;
    merges_.push_back({kept, gone, std::max(merges_.empty() ? 0 : merges_.back().height, cost)});
  }

  /// Each leaf's label after the merges up to `at`, numbered by first appearance from 0. Takes
  /// linear time, so one tree gives many scales cheaply.
  std::vector<std::int32_t> cut(Cut at = {}) const;

  /// A row of SciPy's linkage matrix. Row i makes the cluster `leaves() + i`.
  struct Link {
    double a;
    double b;
    double height;
    double leaves;
  };
  /// SciPy wants a single tree, so rows past `merges()` join a forest's trees, above all others.
  std::vector<Link> linkage() const;
  /// From the first rows of a linkage. Throws `InvalidInput` if they describe no forest.
  static MergeTree from_linkage(std::uint32_t leaves, std::span<const Link> links);

 private:
  std::vector<std::uint32_t> parents_;
  std::vector<Merge> merges_;
};

/// An image's finest segments, in host memory, and the tree above them. `segments` counts those.
struct Hierarchy : Result {
  int width = 0;
  int height = 0;
  int start_label = 0;               ///< Of cuts.
  std::vector<std::int32_t> leaves;  ///< Each pixel's, from 0, or `kMaskedLabel`.
  MergeTree tree{0};

  /// The labels that merging up to `at` gives. The result warns if `at.regions` cannot be met.
  Segmentation cut(Cut at) const;
  Result cut(Cut at, const LabelView& host_labels) const;
  /// For each pixel, the greatest height at which it joins its right or its lower neighbour. That
  /// is 0 within a leaf and beside the mask.
  std::vector<float> boundary_strength() const;
};

}  // namespace felzen
