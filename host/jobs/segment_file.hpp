#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "host/jobs/outputs.hpp"

namespace felzen::jobs {

struct SegmentJob {
  std::filesystem::path input;
  Settings settings;
  Outputs outputs;
  bool verify = false;
  std::function<Placement(double pixels)> placement_for;
};

struct SegmentReport {
  std::string summary;
  std::string json;
  std::string warning;
};

SegmentReport segment_file(const SegmentJob& job);

}  // namespace felzen::jobs
