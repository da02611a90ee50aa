#pragma once

#include <memory>
#include <vector>

#include <felzen/video.hpp>

#include "cuda/image/frame_input.hpp"
#include "cuda/regions/painter.hpp"
#include "cuda/video/follower.hpp"
#include "host/api/pipeline.hpp"

namespace felzen {

/// What a `Frame` owns. The host's copies exist only for a GPU's results that are wanted there.
struct FrameOutput {
  explicit FrameOutput(Space space) : labels(space), picture(space) {}

  Buffer<i32> labels;
  Buffer<u8> picture;
  Buffer<i32> host_labels{Space::pinned};
  Buffer<u8> host_picture{Space::pinned};
  std::vector<StageTime> times;
};

/// Takes one frame at a time from `input` to its results, on a stream of its own. A GPU's host
/// waits once, in `complete`.
class VideoLane {
 public:
  VideoLane(const Options& options, const VideoOptions& video, const Placement& placement)
      : executor(placement), pipeline(executor, options), video_(video) {}

  void segment(OnStall on_stall = OnStall::give_up);
  /// Whether a frame's results depend on the frame before.
  bool follows() const { return video_.stable_ids || video_.smoothing > 0; }
  /// If they do, lanes must take turns here in the order of their frames.
  void complete(Follower& follower);
  void finish();

  Executor executor;
  Pipeline pipeline;
  OwnedFrame input{executor.space()};
  std::shared_ptr<FrameOutput> output;
  Frame frame;

 private:
  template <class Work>
  void step(const char* name, const Work& work);
  void look();
  void render();
  void enqueue_outputs();

  const VideoOptions& video_;
  Buffer<i32> own_labels_{executor.space()};
  PixelReader reader_{executor};
  Sighting sighting_{executor};
  Survey picture_survey_{executor};
  Painter painter_{executor};
  u32 label_room_ = 16384;  ///< For means, as a GPU's host knows only the last frame's count.
  Stopwatch since_start_;
};

}  // namespace felzen
