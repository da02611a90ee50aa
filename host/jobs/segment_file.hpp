#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <felzen/render.hpp>

#include "host/jobs/settings.hpp"

namespace felzen::jobs {

/// Outputs with an empty name are not written.
struct SegmentJob {
  std::filesystem::path input;
  Settings settings;
  std::filesystem::path labels;
  std::filesystem::path preview;
  std::filesystem::path stats;
  std::filesystem::path adjacency;
  Style style = Style::boundaries;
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
