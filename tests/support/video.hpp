#pragma once

#include <felzen/video.hpp>

#include "tests/support/inputs.hpp"

namespace felzen::test {

inline Labels labels_of(const Frame& frame) {
  return {frame.labels.data, frame.labels.data + frame.labels.pixels()};
}

/// Keeps as many frames in flight as the stream takes.
inline std::vector<Frame> play(VideoSegmenter& stream, const std::vector<Picture>& pictures) {
  std::vector<Frame> frames;
  for (const Picture& picture : pictures) {
    if (stream.in_flight() == stream.capacity()) frames.push_back(stream.collect());
    stream.submit(picture.view());
  }
  while (stream.in_flight()) frames.push_back(stream.collect());
  return frames;
}

}  // namespace felzen::test
