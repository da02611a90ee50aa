#pragma once

#include <memory>
#include <vector>

#include "cuda/core/label_map.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

class PairCounter;

/// Replaces ids that may lie far apart, as a video's do, by their ranks.
class IdRanker {
 public:
  explicit IdRanker(Executor& executor);
  ~IdRanker();

  /// Each pixel's place in `ids`, in the executor's memory. Masked ones stay so. Waits.
  const i32* rank(const LabelMap& map);
  /// Those of the last map, ascending.
  const std::vector<i32>& ids() const { return ids_; }

 private:
  Executor& executor_;
  std::unique_ptr<PairCounter> counter_;
  std::vector<i32> ids_;
  Buffer<i32> resident_ids_;
  Buffer<i32> ranks_;
};

}  // namespace felzen
