#pragma once

#include <memory>

#include "cuda/primitives/components.hpp"
#include "cuda/video/evidence.hpp"

namespace felzen {

/// Keeps the last frame's segments where they still fit, and takes the frame's own elsewhere.
///
/// The two partitions cut each other into pieces. A piece stays with its old segment unless its
/// colour is much nearer to its new one, it is tiny, only a faint seam parts it from a larger piece
/// of its new segment, or the frames have disagreed with the old segment for too long.
///
/// As with `Tracker`, nothing waits, and a frame that outgrows the tables is tried again.
class Steadier {
 public:
  /// Serves executors of `like`'s device. `strength` is `VideoOptions::smoothing`.
  Steadier(const Executor& like, float strength);
  ~Steadier();

  /// `finder` belongs to the executor. The target's labels count from 0.
  void enqueue(Executor& executor, ComponentFinder& finder, const Evidence& evidence,
               const SegmentRules& rules, const LabelTarget& target);
  /// After a wait: whether the tables sufficed. If not, they are larger next time.
  bool succeeded();
  /// Makes that frame the one that the next follows.
  void commit();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
