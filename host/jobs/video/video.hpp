#pragma once

#include <cmath>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <felzen/video.hpp>

#include "host/media/media.hpp"

namespace felzen::jobs {

struct VideoJob {
  media::SourceRequest source;  ///< Without `stop` and `is_sound_jpeg`.
  std::optional<bool> live;     ///< Whether to drop stale frames. By default the source decides.
  double start = 0;             ///< In seconds from the first frame, as is `end`.
  double end = HUGE_VAL;
  std::string resize;  ///< As `Framing` takes it.
  std::optional<std::filesystem::path> mask;
  std::optional<ValueRange> range;
  Options options;
  VideoOptions video;
  Style style = Style::boundaries;
  Placement placement;

  std::vector<std::string> outputs;  ///< Video files, or "-" for raw frames.
  bool audio = true;
  std::filesystem::path stats;
  std::filesystem::path label_folder;
  std::string label_format;
  bool overwrite = false;  ///< Delete the label files that the folder already has.
  bool show = false;
};

struct VideoReport {
  /// Why the outputs, though valid, are not the whole input's. Empty if they are.
  std::string problem;
  bool interrupted = false;
  std::string json;  ///< Empty if the job was interrupted before its source opened.
};

/// Prints progress and a summary on standard error.
VideoReport run_video(const VideoJob& job);

}  // namespace felzen::jobs
