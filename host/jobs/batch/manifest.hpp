// The record of a batch, and what a later run may skip because of it. docs/batch.md has the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <vector>

#include <felzen/segmenter.hpp>

#include "host/jobs/batch/inputs.hpp"
#include "host/jobs/json.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

/// What became of one input.
struct FileRecord {
  InputFile input;
  std::string input_state;  ///< From before it was read, so that a change meanwhile shows.
  std::vector<std::filesystem::path> outputs;
  int width = 0;
  int height = 0;
  std::vector<Result> results;
  std::string error;
};

/// Changes whenever the file does. Empty if there is none.
std::string input_state(const std::filesystem::path& path);

class Manifest {
 public:
  static constexpr int kFormatVersion = 1;

  /// Reads the manifests of all shards in `folder`, and opens this shard's for appending.
  Manifest(std::filesystem::path folder, Shard shard, const Settings& settings);

  /// Whether a run with these settings made these very outputs from this very input.
  bool vouches_for(const FileRecord& record) const;
  /// The line to append. Any thread may call it.
  std::string line_for(const FileRecord& record) const;
  void append(const std::string& lines);

 private:
  std::uint64_t stamp(const FileRecord& record) const;
  void read_stamps(const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::filesystem::path path_;
  Json parameters_;
  std::string settings_state_;
  std::vector<std::uint64_t> stamps_;  ///< Sorted. Eight bytes a file, however long its record.
  std::ofstream file_;
};

}  // namespace felzen::jobs
