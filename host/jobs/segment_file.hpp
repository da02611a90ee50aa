#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "host/jobs/outputs/outputs.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

struct SegmentJob {
  std::filesystem::path input;
  Settings settings;
  Outputs outputs;
  bool verify = false;
  bool show = false;  ///< First lets the user choose k and sigma in a window.
  std::function<Placement(double pixels)> placement_for;
};

struct SegmentReport {
  std::string summary;
  std::string json;
  std::string warning;
};

SegmentReport segment_file(SegmentJob job);

}  // namespace felzen::jobs
