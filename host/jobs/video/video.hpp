#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <felzen/video.hpp>

#include "host/media/media.hpp"

namespace felzen::jobs {

struct VideoJob {
  media::SourceRequest source;  ///< Without `stop`.
  bool live = false;            ///< Drop stale frames even from a source that could wait.
  std::optional<ValueRange> range;
  Options options;
  VideoOptions video;
  Style style = Style::boundaries;
  Placement placement;

  std::vector<std::string> outputs;  ///< Video files, or "-" for raw frames.
  std::filesystem::path label_folder;
  std::string label_format;
  bool show = false;
};

struct VideoReport {
  /// Why the outputs, though valid, are not the whole input's. Empty if they are.
  std::string problem;
  bool interrupted = false;
  std::string json;
};

/// Prints progress and a summary on standard error.
VideoReport run_video(const VideoJob& job);

}  // namespace felzen::jobs
