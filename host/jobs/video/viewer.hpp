#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include <felzen/video.hpp>

#include "host/jobs/video/sinks.hpp"

namespace felzen::jobs {

/// The live window as a sink. The pipeline leaves its newest frame here, and never waits for the
/// main thread to draw it.
class Viewer final : public Sink {
 public:
  /// With `pace`, frames are held back to the speed at which they play.
  Viewer(const Options& options, std::optional<media::Timing> pace);

  std::function<void()> take(const Frame& frame, const Origin& origin) override;
  /// On the main thread: draws, and passes the sliders on. False once the window is closed.
  bool refresh(VideoSegmenter& segmenter);
  const Options& options() const { return options_; }

 private:
  Options options_;
  std::optional<media::Timing> pace_;
  std::optional<std::chrono::steady_clock::time_point> start_;
  std::unique_ptr<media::Window> window_;
  std::mutex mutex_;
  std::optional<Frame> newest_;
};

}  // namespace felzen::jobs
