#pragma once

#include <utility>
#include <vector>

#include "cuda/core/forest.hpp"

namespace felzen::large {

/// A forest whose components may outgrow the 31 bits that a node has for its size. The few that
/// reach `kWide` pixels keep it in a table, and their node holds the place in that.
class WideForest : public Forest {
 public:
  static constexpr u32 kWide = u32{1} << 30;

  explicit WideForest(Node* all) : Forest{all} {}

  u64 size(u32 root) const {
    const u32 held = nodes[root].size();
    return held < kWide ? held : wide_[held - kWide];
  }

  bool joins(MainRule rule, u32 a, u32 b, float weight) const {
    return admits(rule, a, weight) & admits(rule, b, weight);
  }
  bool joins(SizeRule rule, u32 a, u32 b, float /*weight*/) const {
    return lesser(size(a), size(b)) < rule.min_size;
  }

  /// Two distinct roots.
  void join(u32 a, u32 b, u32 weight) {
    const u32 swap = select(size(a) < size(b), a ^ b, 0);
    const u64 total = size(a) + size(b);
    u32 held = nodes[a ^ swap].size();
    if (total < kWide) {
      held = u32(total);
    } else if (held < kWide) {
      held = kWide + u32(wide_.size());
      wide_.push_back(total);
    } else {
      wide_[held - kWide] = total;
    }
    nodes[b ^ swap].link = i32(a ^ swap);
    nodes[a ^ swap] = Node::root(held, weight);
  }

 private:
  // A rule of its own for each size, whose k is the slack that the size leaves.
  bool admits(MainRule rule, u32 root, float weight) const {
    return weight <= MainRule{rule.k / float(i64(size(root)))}.threshold(nodes[root].internal, 1);
  }

  std::vector<u64> wide_;
};

}  // namespace felzen::large
