#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "host/base/numbers.hpp"

namespace felzen {

/// Ids that have not been used. They count up, and from 1 again after the greatest int32.
class IdSupply {
 public:
  explicit IdSupply(i32 first) : next_(first) {}

  /// The next `count` ids and one more, none of which is `in_use`.
  const std::vector<i32>& peek(std::size_t count, std::span<const i32> in_use) {
    constexpr i32 kEnd = std::numeric_limits<i32>::max();
    taken_.clear();
    // After a wrap, a segment that has lasted may still hold an id.
    if (wrapped_ || count >= std::size_t(kEnd - next_)) taken_.assign(in_use.begin(), in_use.end());
    std::ranges::sort(taken_);
    upcoming_.clear();
    for (i32 id = next_; upcoming_.size() <= count; ++id) {
      if (id == kEnd) id = 1;
      if (!std::ranges::binary_search(taken_, id)) upcoming_.push_back(id);
    }
    return upcoming_;
  }

  /// Uses up the first `count` ids of the last `peek`.
  void take(std::size_t count) {
    wrapped_ |= upcoming_[count] < next_;
    next_ = upcoming_[count];
  }

 private:
  i32 next_;
  bool wrapped_ = false;
  std::vector<i32> taken_;
  std::vector<i32> upcoming_;
};

}  // namespace felzen
