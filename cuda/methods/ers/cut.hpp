// Turns the greedy choices into a given number of regions.
//
// An edge's gain depends only on its two regions, and never rises. So an edge that ranks first at
// both is one that the serial algorithm will choose, at its present gain, and such edges can be
// chosen in any order. The serial algorithm makes the same choices by descending
// key, so its first N - K are those of the greatest keys.
#pragma once

#include "cuda/methods/ers/graph.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen::ers {

class Cut {
 public:
  explicit Cut(Executor& executor) : executor_(executor), selection_(executor.space()) {}

  /// Gives each pixel its region's root, or `kMaskedLabel`. Does not wait.
  void run(const Graph& graph, u32 segments, i32* roots);

  /// The search for the least key to keep, a byte at a time.
  struct Selection {
    u64 prefix;
    u32 passed;  ///< Keys above all that start with the prefix.
    u32 counts[256];
  };

 private:
  Executor& executor_;
  Buffer<Selection> selection_;
};

}  // namespace felzen::ers
