// The greedy choices on a GPU: each round takes every edge that ranks first at both its regions.
#pragma once

#include "cuda/executor/executor.hpp"
#include "host/methods/ers/graph.hpp"

namespace felzen::ers {

class ParallelGreedy {
 public:
  explicit ParallelGreedy(Executor& executor);

  /// Returns false, with `graph` spent, if it would take more than `most_rounds`. Waits.
  bool choose_all(const Graph& graph, int most_rounds);

  /// An edge between the roots a and b.
  struct OpenEdge {
    u64 key;
    u32 a;
    u32 b;
  };

 private:
  Executor& executor_;
  Buffer<OpenEdge> edges_;
  Buffer<u32> counts_;
  Buffer<u64> best_;
};

}  // namespace felzen::ers
