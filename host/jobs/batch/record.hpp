#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <felzen/segmenter.hpp>

namespace felzen::jobs {

struct InputFile {
  std::filesystem::path path;
  std::filesystem::path relative;     ///< Its place in the output folder.
  std::filesystem::path list_root{};  ///< What `relative` counts from, for a file of a list.
  std::string error{};                ///< Why it cannot be attempted.

  /// 0 for a file that cannot be measured, which fails later, when it is read.
  std::uintmax_t bytes() const;
};

/// Which file an input is. Either mark shows that: an edited file keeps the first, and one in a
/// folder that was moved keeps the second.
struct Origin {
  std::string path;  ///< Absolute, with links to folders resolved.
  std::uint64_t path_mark = 0;
  std::uint64_t file_mark = 0;
};

/// What became of one input.
struct FileRecord {
  /// Looks at the file before it is read, so that a change meanwhile shows.
  explicit FileRecord(InputFile file);

  InputFile input;
  std::string input_state;
  Origin origin;
  std::vector<std::string> outputs;  ///< Relative to the output folder.
  std::vector<std::string> output_states;
  int width = 0;
  int height = 0;
  std::vector<Result> results;
  std::string error;
};

// Each changes whenever the file does, and is empty if there is none.
std::string input_state(const std::filesystem::path& path);
/// This one survives renaming.
std::string output_state(const std::filesystem::path& path);

}  // namespace felzen::jobs
