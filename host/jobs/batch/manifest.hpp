// The record of a batch, and what a later run may skip or replace because of it.
#pragma once

#include <filesystem>
#include <fstream>
#include <mutex>
#include <optional>

#include "host/io/file_error.hpp"
#include "host/jobs/batch/history.hpp"

namespace felzen::jobs {

/// A manifest that cannot be written ends the run, as nothing further could be resumed.
class ManifestError : public io::FileError {
 public:
  using FileError::FileError;
};

/// Whose file is at an output's name.
struct Owner {
  enum class Kind { this_input, other_input, unknown };
  Kind kind = Kind::unknown;
  std::string source{};     ///< Of the other input.
  bool was_output = false;  ///< Whether any run has written a file of this name.
};

/// Any thread may call it.
class Manifest {
 public:
  /// Opens it for appending. `history` is that of its folder. Each process needs a manifest of its
  /// own, since appends from several hosts can overwrite each other on NFS.
  Manifest(std::filesystem::path path, const History& history, const BatchJob& job);

  /// The entry of a run with these settings that made these very outputs from this very input.
  std::optional<Entry> vouching_for(const FileRecord& record) const;
  Owner owner_of(const FileRecord& record, std::size_t output) const;

  void add(const FileRecord& record);
  /// Says again what `earlier` does, if that is not all that a new line would say.
  void confirm(const Entry& earlier, const FileRecord& record);

 private:
  void append(const Json& line);

  const History& history_;
  std::filesystem::path path_;
  Recipe recipe_;
  std::mutex mutex_;
  std::ofstream file_;
};

}  // namespace felzen::jobs
