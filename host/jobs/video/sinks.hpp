// Where segmented frames go.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <felzen/video.hpp>

#include "host/media/media.hpp"

namespace felzen::jobs {

class Sink {
 public:
  virtual ~Sink() = default;
  /// Does what it can for several frames at once. The step that it returns, if any, is called in
  /// the frames' order.
  virtual std::function<void()> take(const Frame& frame, const media::SourceFrame& origin) = 0;
  /// After at least one frame.
  virtual void finish() {}
};

/// The file appears, whole, at `finish`.
std::unique_ptr<Sink> video_file_sink(const std::filesystem::path& path,
                                      const media::Timing& timing);
/// Packed RGB on standard output.
std::unique_ptr<Sink> raw_frame_sink();
/// A label file per frame, named by the frame's number in the source.
std::unique_ptr<Sink> label_sink(const std::filesystem::path& folder, const std::string& format);
std::filesystem::path label_file(const std::filesystem::path& folder, const std::string& format,
                                 std::int64_t index);

}  // namespace felzen::jobs
