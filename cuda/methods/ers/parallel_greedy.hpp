// The greedy choices on a GPU: each round takes every edge that ranks first at both its regions.
#pragma once

#include "cuda/methods/ers/graph.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen::ers {

/// Gains never rise, so an edge that is the best among those above some gain is the best of all.
/// Rounds therefore visit only the edges of greatest gain, and the others sleep until too few are
/// awake. An edge is ranked again only after one of its regions has grown.
class ParallelGreedy {
 public:
  /// At least `least_awake` edges are woken at a time. The default is one for each thread that a
  /// large GPU runs at once.
  explicit ParallelGreedy(Executor& executor, u32 least_awake = 1 << 18);

  /// Returns false, with `graph` spent, if it would take more than `most_rounds`. Waits.
  bool choose_all(const Graph& graph, int most_rounds);

  /// Of the last `choose_all`.
  struct Work {
    int rounds;
    int wakings;  ///< Each reads four bytes per edge.
    u64 edge_visits;
  };
  Work work() const { return work_; }

  /// An edge between the roots a and b.
  struct OpenEdge {
    u64 key;
    u32 a;
    u32 b;
  };

 private:
  u32 gain_that_wakes(u32 wanted, u32 edges);

  Executor& executor_;
  u32 least_awake_;
  Work work_{};
  Buffer<OpenEdge> edges_;
  Buffer<u32> counts_;
  Buffer<u64> best_;
  Buffer<u32> asleep_;
  Buffer<u32> sample_;
};

}  // namespace felzen::ers
