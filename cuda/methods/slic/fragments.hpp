#pragma once

#include "cuda/primitives/components.hpp"

namespace felzen::slic {

/// Turns clusters into 4-connected segments: their small fragments join a neighbour.
class FragmentAbsorber {
 public:
  explicit FragmentAbsorber(Executor& executor);

  /// Keeps the pieces of more than `largest_fragment` pixels, and the largest of each cluster.
  /// The labels of `clusters` are below `cluster_count`. Waits.
  void run(const LabelMap& clusters, u32 cluster_count, bool may_be_masked, u32 largest_fragment,
           const LabelTarget& target);

  struct State {
    u32 round;  ///< In which the piece gets its owner: 0 if it is kept, `kNone` while unknown.
    u32 owner;  ///< The kept piece that it belongs to.
    /// A fragment's part of the list of neighbours, which names a piece for each side of a pixel
    /// on its outline.
    u32 start;
    u32 end;
  };
  /// Places in the queue of fragments.
  struct Frontier {
    u32 begin;
    u32 end;
    u32 next_end;
  };

 private:
  Executor& executor_;
  ComponentFinder components_;
  Renumberer renumberer_;
  ScanScratch scan_;
  Buffer<u32> measures_;
  Buffer<u64> largest_;
  Buffer<State> states_;
  Buffer<u32> starts_;
  Buffer<u32> neighbours_;
  Buffer<u32> queue_;
  Buffer<Frontier> frontier_;
};

}  // namespace felzen::slic
