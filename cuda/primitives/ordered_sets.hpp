#pragma once

#include "cuda/core/atomics.hpp"

namespace felzen {

/// Disjoint sets in which a parent always comes before its child, so a root is its set's first.
template <bool kConcurrent>
struct OrderedSets {
  i32* parents;

  // Halving races only with other halving: both write an ancestor into a node that is no root.
  FELZEN_HD i32 find(i32 x) const {
    for (;;) {
      const i32 up = atomic::load(parents + x);
      const i32 above = atomic::load(parents + up);
      if (above == up) return up;
      atomic::store(parents + x, above);
      x = above;
    }
  }

  FELZEN_HD void join(i32 a, i32 b) const {
    for (;;) {
      a = find(a);
      b = find(b);
      const i32 later = greater(a, b);
      if constexpr (kConcurrent) {
        if (a == b || atomic::compare_swap(parents + later, later, lesser(a, b)) == later) return;
      } else {
        parents[later] = lesser(a, b);
        return;
      }
    }
  }
};

}  // namespace felzen
