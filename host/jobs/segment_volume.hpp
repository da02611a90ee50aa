#pragma once

#include "host/jobs/segment_file.hpp"

namespace felzen::jobs {

struct VolumeSettings {
  std::string axes = "zyx";
  std::vector<double> spacing{};  ///< In the order of the axes. Empty takes the file's.
  int neighbours = 6;
};

/// Its preview shows the middle slice.
SegmentReport segment_volume(const SegmentJob& job, const VolumeSettings& settings);

}  // namespace felzen::jobs
