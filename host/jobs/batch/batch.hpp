#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "host/jobs/batch/inputs.hpp"
#include "host/jobs/outputs.hpp"

namespace felzen::jobs {

struct BatchJob {
  std::filesystem::path input;  ///< A folder, or a list of files.
  std::filesystem::path output;
  Settings settings;
  /// What each output adds to its input's name, such as ".png". Empty for those not wanted.
  Outputs suffixes;
  Shard shard;
  bool overwrite = false;  ///< Also replace files that did not come from the same input.
  /// A device left `automatic` means every GPU.
  std::function<Placement(double pixels)> placement_for;
};

struct BatchReport {
  long failed = 0;
  bool interrupted = false;
  std::string json;
};

/// Prints progress, each failure and a summary on standard error.
BatchReport run_batch(const BatchJob& job);

}  // namespace felzen::jobs
