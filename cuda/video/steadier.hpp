#pragma once

#include <memory>

#include "cuda/image/pixel_reader.hpp"
#include "cuda/primitives/components.hpp"

namespace felzen {

/// What a method promises of its segments, which steady ones then keep to.
struct SegmentRules {
  int connectivity;  ///< 4 or 8.
  bool connected;    ///< Otherwise one segment may lie in several places.
  int min_size;      ///< A segment is smaller only inside an equally small one of the frame's own.
};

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

  /// `carried` is as for `Tracker`. `finder` belongs to the executor. Both `proposal` and `target`
  /// count from 0.
  void enqueue(Executor& executor, ComponentFinder& finder, const LabelMap& proposal,
               const i32* carried, PixelMap<Rgb> colours, const SegmentRules& rules,
               const LabelTarget& target);
  /// After a wait: whether the tables sufficed. If not, they are larger next time.
  bool succeeded();
  /// Makes that frame the one that the next follows.
  void commit();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
