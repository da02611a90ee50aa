#pragma once

#include <memory>
#include <vector>

#include "cuda/executor/executor.hpp"
#include "cuda/portable/config.hpp"

namespace felzen {

class PairCounter;

/// Gives segments ids that last from frame to frame.
///
/// Each segment claims the earlier one with which it has the greatest intersection over union,
/// and the best claim inherits the id. The others get ids that have not been used.
class Tracker {
 public:
  /// New ids count from `first_id`, and from 1 again after the greatest int32.
  Tracker(Executor& executor, i32 first_id);
  ~Tracker();

  /// Replaces `labels`, which are in the executor's memory and count from `start_label`, by ids.
  void follow(i32* labels, int width, int height, int segments, int start_label);

 private:
  std::vector<u32> find_predecessors(const i32* labels, int segments, int start_label);
  void assign_ids(const std::vector<u32>& predecessors);

  Executor& executor_;
  std::unique_ptr<PairCounter> counter_;
  int width_ = 0;
  int height_ = 0;
  Buffer<u32> previous_;  ///< Each pixel's segment in the last frame, plus one; 0 where masked.
  Buffer<u64> scores_;
  Buffer<u32> predecessors_;
  Buffer<i32> resident_ids_;
  std::vector<i32> ids_;  ///< Of the last frame's segments.
  i32 next_id_;
  bool wrapped_ = false;
};

}  // namespace felzen
