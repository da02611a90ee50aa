// The files of a batch: a folder's images, or those that a list names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/jobs/batch/batch.hpp"
#include "host/jobs/batch/earlier_outputs.hpp"
#include "host/jobs/batch/listed_files.hpp"

namespace felzen::jobs {

struct Census {
  long files = 0;
  double bytes = 0;
  long earlier_outputs = 0;  ///< Left out, and not among `files`.
};

/// Folders are walked as the files are needed, so memory does not grow with their number.
class Inputs {
 public:
  /// The walk leaves out the output folder, other runs' label files, and names that start with a
  /// dot.
  explicit Inputs(const BatchJob& job);

  std::optional<InputFile> next();
  /// Walks all files, and starts again. Throws `FileError` if no shard has any.
  Census count();
  /// Whether this name in the output folder is, or could be, that of an input.
  bool may_hold(const std::filesystem::path& output) const;
  /// Of the output folder.
  const History& history() const { return history_; }

 private:
  struct Level {
    std::filesystem::path folder;
    std::filesystem::directory_iterator entries;
  };

  void restart();
  std::optional<InputFile> next_of_any_shard();
  std::optional<InputFile> enter(const std::filesystem::path& folder);
  InputFile file(const std::filesystem::path& path, std::error_code error = {}) const;

  std::filesystem::path root_;
  std::filesystem::path output_folder_;
  std::filesystem::path root_in_output_;  ///< Starts with ".." unless the output holds the input.
  Shard shard_;
  bool is_folder_;
  std::vector<Level> levels_;
  History history_;
  EarlierOutputs earlier_outputs_;
  long left_out_ = 0;
  ListedFiles listed_;
  std::size_t next_listed_ = 0;
};

}  // namespace felzen::jobs
