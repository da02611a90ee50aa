// Turns a caller's frame into a packed one that a video stream owns.
#pragma once

#include <felzen/video.hpp>

#include "cuda/image/staging.hpp"

namespace felzen {

/// A packed frame in an executor's memory.
struct OwnedFrame {
  explicit OwnedFrame(Space space) : pixels(space), mask(space) {}

  Buffer<u8> pixels;
  Buffer<u8> mask;
  Buffer<u8> staged{Space::pinned};
  ImageView view;
};

class FrameInput {
 public:
  explicit FrameInput(Executor& executor) : executor_(executor), staging_(executor) {}

  /// Returns whether the work that it queued is done with the caller's memory.
  bool copy(const ImageView& frame, OwnedFrame& owned);
  void convert(const Nv12View& frame, OwnedFrame& owned);

 private:
  Executor& executor_;
  ImageStaging staging_;
};

}  // namespace felzen
