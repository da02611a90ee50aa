#pragma once

#include "host/io/turn.hpp"
#include "host/media/ffmpeg.hpp"

namespace felzen::media {

/// Follows how a stream's frames must be turned. What a frame says, in an SEI message or in EXIF,
/// overrides the container.
class Orientation {
 public:
  explicit Orientation(const AVStream& stream);

  /// Call it for every frame, in order.
  io::Turn of(const AVFrame& frame);

 private:
  io::Turn of_container_;
  io::Turn current_;
  bool independent_frames_;
};

}  // namespace felzen::media
