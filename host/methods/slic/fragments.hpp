#pragma once

#include <memory>

#include "cuda/stages/components.hpp"

namespace felzen {

class PairCounter;

namespace slic {

/// Turns clusters into 4-connected segments: their small fragments join a neighbour.
class FragmentAbsorber {
 public:
  explicit FragmentAbsorber(Executor& executor);
  ~FragmentAbsorber();

  /// Keeps the pieces of more than `largest_fragment` pixels, and the largest of each cluster.
  /// The labels of `clusters` are below `cluster_count`. Waits.
  void run(const LabelMap& clusters, u32 cluster_count, u32 largest_fragment,
           const LabelTarget& target);

  struct Progress {
    u32 adopted;
    u32 waiting;
  };

 private:
  Executor& executor_;
  ComponentFinder components_;
  Renumberer renumberer_;
  std::unique_ptr<PairCounter> borders_;
  Buffer<u32> measures_;
  Buffer<u64> largest_;
  Buffer<u64> offers_;
  Buffer<i32> owners_;
  Buffer<Progress> progress_;
};

}  // namespace slic
}  // namespace felzen
