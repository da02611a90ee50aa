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
  std::optional<std::size_t> memory{};  ///< By default what is free.
  std::string scratch{};                ///< By default the folder of the first output.
};

struct SegmentReport {
  std::string summary;
  std::string json;
  std::string warning;
};

/// Thrown once Ctrl-C has been pressed during a long job, so that it leaves no file.
struct Interrupted : std::exception {};

struct Times {
  double decode = 0;
  double segment = 0;
  double encode = 0;
};

/// `lengths` are the width, the height and any depth.
SegmentReport describe_run(const SegmentJob& job, const std::vector<int>& lengths,
                           const std::vector<int>& counts, const std::string& warning,
                           Device device, const Times& ms);

SegmentReport segment_file(SegmentJob job);

}  // namespace felzen::jobs
