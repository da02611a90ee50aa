#pragma once

#include <memory>

#include "cuda/core/label_map.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// Gives segments ids that last from frame to frame.
///
/// Each segment claims the earlier one with which it has the greatest intersection over union,
/// and the best claim inherits the id. The others get ids that have not been used.
///
/// The host need not know how many segments a frame has, so a GPU tracks with no wait of its own.
/// Tables are sized by the frame before, and a frame that outgrows them is tried again.
class Tracker {
 public:
  /// Serves executors of `like`'s device. New ids count from `first_id`.
  Tracker(const Executor& like, i32 first_id);
  ~Tracker();

  /// Queues the writing of each pixel's id. `carried` has the last frame's segments at this
  /// frame's pixels, and is negative where there is none.
  void enqueue(Executor& executor, const Segments& frame, const i32* carried, i32* ids);
  /// After a wait: makes that frame the one that the next follows. If it returns false instead,
  /// the ids are unusable, and `enqueue` has more room next time.
  bool commit();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
