#pragma once

#include <utility>
#include <vector>

#include <felzen/merge_tree.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

/// Tells which merge of a tree joined two leaves, in logarithmic time however deep the tree is.
class Ancestry {
 public:
  // Joining by size keeps paths short, and the merges along a path ascend.
  explicit Ancestry(const MergeTree& tree) : links_(tree.leaves()) {
    std::vector<u32> sizes(tree.leaves(), 1);
    for (u32 index = 0; const MergeTree::Merge& merge : tree.merges()) {
      u32 larger = root(merge.kept);
      u32 smaller = root(merge.gone);
      if (sizes[larger] < sizes[smaller]) std::swap(larger, smaller);
      sizes[larger] += sizes[smaller];
      links_[smaller] = {larger, index++};
    }
  }

  /// `kNone` if they are one leaf, or were never joined.
  u32 merge_of(u32 a, u32 b) const {
    u32 last = kNone;
    while (a != b) {
      if (links_[b].merge < links_[a].merge) std::swap(a, b);
      last = links_[a].merge;
      if (last == kNone) break;
      a = links_[a].parent;
    }
    return last;
  }

 private:
  struct Link {
    u32 parent = kNone;
    u32 merge = kNone;
  };

  u32 root(u32 leaf) const {
    while (links_[leaf].parent != kNone) leaf = links_[leaf].parent;
    return leaf;
  }

  std::vector<Link> links_;
};

}  // namespace felzen
