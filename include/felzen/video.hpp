// Segments a stream of frames, with several in flight.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <felzen/render.hpp>
#include <felzen/segmenter.hpp>

namespace felzen {

/// A frame as hardware decoders give it: a plane of luma, and one of interleaved Cb and Cr at
/// half the width and height, rounded up.
struct Nv12View {
  enum class Matrix { bt601, bt709, bt2020 };

  const std::uint8_t* luma = nullptr;
  const std::uint8_t* chroma = nullptr;
  std::ptrdiff_t luma_pitch = 0;
  std::ptrdiff_t chroma_pitch = 0;
  int width = 0;
  int height = 0;
  Memory memory = Memory::device;
  Matrix matrix = Matrix::bt709;
  bool full_range = false;
};

struct VideoOptions {
  /// Labels become ids that follow their segments from frame to frame. The partition is unchanged.
  bool stable_ids = true;
  /// From 0 to below 1, against flicker: how firmly the last frame's segments are kept where they
  /// still fit. Try 0.5. Above 0, a frame's partition depends on the frames before it.
  float smoothing = 0;
  /// Draws each frame when set.
  std::optional<Style> style{};
  /// Frames submitted and not yet collected, at most. 0 picks a number for the device.
  int in_flight = 0;
  /// Where results are wanted.
  Memory output = Memory::host;
  /// Draws frames of more than 8 bits in `kPreviewRange`, whatever range they are segmented in.
  bool stretch = false;
};

/// One frame's results. Their memory returns to the stream when the last copy of this goes.
struct Frame : Result {
  std::int64_t index = 0;
  LabelView labels;
  PictureView picture;  ///< Null without a style.
  /// Milliseconds in each stage that the frame went through. A GPU's stages count as "segment".
  std::span<const StageTime> times;
  std::shared_ptr<void> owner;
};

/// One thread may submit while another collects. Results come in the order of submission.
class VideoSegmenter {
 public:
  explicit VideoSegmenter(const Options& options = {}, const VideoOptions& video = {},
                          const Placement& placement = {});
  VideoSegmenter(VideoSegmenter&&) noexcept;
  VideoSegmenter& operator=(VideoSegmenter&&) noexcept;
  ~VideoSegmenter();

  Device device() const;
  /// The most frames in flight. One more `submit` throws `InvalidInput`.
  int capacity() const;
  int in_flight() const;
  /// For frames submitted from now on. Any thread may call it.
  void set_options(const Options& options);

  /// Copies the frame, after earlier work on `stream`. It may be reused on return, which can cost a
  /// wait for the GPU. With an `owner` there is no such wait: the frame must then stay as it is
  /// until felzen lets go of the owner, at the latest when the frame is collected.
  void submit(const ImageView& frame, Stream stream = {}, std::shared_ptr<const void> owner = {});
  void submit(const Nv12View& frame, Stream stream = {}, std::shared_ptr<const void> owner = {});
  /// Waits for the oldest frame in flight, or throws what went wrong with it.
  Frame collect();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
