#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "host/jobs/outputs/outputs.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

struct Shard {
  int index = 0;
  int count = 1;

  /// Reads "I/N", with I from 0.
  static Shard parse(const std::string& text);
  /// By the name alone, so that shards agree whatever order they list a folder in.
  bool owns(const std::filesystem::path& relative) const;
};

struct BatchJob {
  std::filesystem::path input;                  ///< A folder, or a list of files.
  std::vector<std::filesystem::path> listed{};  ///< The files themselves, if `input` is empty.
  std::filesystem::path output;
  Settings settings;
  /// What each output adds to its input's name, such as ".png". Empty for those not wanted.
  Outputs suffixes;
  Shard shard;
  bool resume = true;      ///< Skip the files that a manifest shows to be done.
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
