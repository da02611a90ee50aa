#pragma once

#include "host/base/numbers.hpp"

namespace felzen::flood {

/// Tells when rounds have stopped making progress. The live components halve at most log n times,
/// which bounds the rounds, and so the work by O(E log n).
class Progress {
 public:
  FELZEN_HD Progress(u32 patience, u32 round_limit) : patience_(patience), limit_(round_limit) {}

  FELZEN_HD u32 rounds() const { return rounds_; }

  /// Counts a round, unless the sweep should take over instead.
  FELZEN_HD bool allows_round(u32 live) {
    if (live <= target_) {
      target_ = live / 2;
      last_halving_ = rounds_;
    }
    if (rounds_ - last_halving_ >= patience_ || rounds_ >= limit_) return false;
    ++rounds_;
    return true;
  }

 private:
  u32 patience_;
  u32 limit_;
  u32 rounds_ = 0;
  u32 target_ = kNone;
  u32 last_halving_ = 0;
};

}  // namespace felzen::flood
