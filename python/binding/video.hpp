#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include <felzen/memory.hpp>
#include "python/binding/arrays.hpp"
#include "python/binding/process_owned.hpp"

namespace felzen::python {

/// A `VideoSegmenter` that any Python thread may call. No member needs the GIL.
class Video {
 public:
  Video(const Options& options, const VideoOptions& video, const Placement& placement)
      : state_(make_process_owned<State>(options, video, placement)) {}

  VideoSegmenter& segmenter() { return state().segmenter; }
  void submit(const Images& frame, std::uintptr_t stream);
  void submit_nv12(const InputArray& luma, const InputArray& chroma, const std::string& matrix,
                   bool full_range, std::uintptr_t stream);
  Frame collect();
  /// Python gets copies: its framework may still be reading an array that it has let go of, while
  /// the stream would reuse the frame's memory at once.
  void copy_out(const Frame& frame, const LabelArray& labels,
                const std::optional<PictureArray>& picture, std::uintptr_t stream);

 private:
  struct State {
    State(const Options& options, const VideoOptions& video, const Placement& placement)
        : segmenter(options, video, placement),
          copier(video.output == Memory::device ? segmenter.device() : Device::cpu()) {}

    VideoSegmenter segmenter;
    DeviceQueue copier;
    std::mutex submitting;
    std::mutex collecting;
  };

  State& state();

  ProcessOwned<State> state_;
};

}  // namespace felzen::python
