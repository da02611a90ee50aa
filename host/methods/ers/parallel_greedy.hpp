// The serial greedy result, reached in parallel rounds.
//
// An edge's gain depends only on its two regions, and never rises. So an edge that ranks first at
// both is one that the serial algorithm will choose, at its present gain. Each round chooses all
// of those and records their keys, until no edge is left. The serial algorithm would have made
// the same choices in descending order, so its first N - K are those of the greatest keys.
#pragma once

#include "cuda/executor/executor.hpp"
#include "host/methods/ers/graph.hpp"

namespace felzen::ers {

class ParallelGreedy {
 public:
  explicit ParallelGreedy(Executor& executor);

  /// As `choose_serially`, in the executor's memory. Returns false, with `graph` spent and `roots`
  /// unset, if it would take more than `most_rounds`. Waits.
  bool choose(const Graph& graph, u32 segments, int most_rounds, i32* roots);

  /// An edge between the roots a and b.
  struct OpenEdge {
    u64 key;
    u32 a;
    u32 b;
  };
  /// The search for the least key to keep, a byte at a time.
  struct Selection {
    u64 prefix;
    u32 passed;  ///< Keys above all that start with the prefix.
    u32 counts[256];
  };

 private:
  bool run_rounds(const Graph& graph, int most_rounds);

  Executor& executor_;
  Buffer<OpenEdge> edges_;
  Buffer<u32> counts_;
  Buffer<u64> best_;
  Buffer<u64> records_;
  Buffer<Selection> selection_;
};

}  // namespace felzen::ers
