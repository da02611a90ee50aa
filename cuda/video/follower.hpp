#pragma once

#include <optional>

#include <felzen/video.hpp>

#include "cuda/video/motion.hpp"
#include "cuda/video/steadier.hpp"
#include "cuda/video/tracker.hpp"

namespace felzen {

/// A segmented frame, with all that following it needs. Each frame in flight has its own.
struct Sighting {
  explicit Sighting(Executor& executor) : finder(executor), space(executor.space()) {}

  ComponentFinder finder;
  Space space;
  Pyramid pyramid{space};
  PixelMap<Rgb> colours{};  ///< For smoothing alone, as are `rules`.
  SegmentRules rules{};
  Segments own{};     ///< Those of the frame alone.
  Segments result{};  ///< Set by the follower.
  Buffer<i32> steady_labels{space};
  Buffer<i32> steady_count{space};
};

/// What passes from each frame to the next: the motion, steady segments and their ids. It takes
/// frames in order, on any executors of one device, and never waits.
class Follower {
 public:
  Follower(const Executor& like, const VideoOptions& video, i32 start_label);

  /// Queues the writing of `labels`: ids, or else the segments' numbers from the start label.
  void enqueue(Executor& executor, Sighting& frame, i32* labels);
  /// After a wait: makes that frame the one that the next follows, and returns its number of
  /// segments. Without a number, the frame outgrew a table and must be queued again.
  std::optional<int> commit(Sighting& frame);

 private:
  const i32* carry(Executor& executor, const Sighting& frame);

  Space space_;
  i32 start_label_;
  std::optional<Steadier> steadier_;
  std::optional<Tracker> tracker_;
  MotionFinder motion_{space_};
  Pyramid last_pyramid_{space_};
  Buffer<i32> last_labels_{space_};
  Buffer<i32> next_labels_{space_};
  Buffer<i32> carried_{space_};
  Buffer<i32> snapped_{space_};
  Buffer<u8> surprise_{space_};
  Buffer<i32> count_;
};

}  // namespace felzen
