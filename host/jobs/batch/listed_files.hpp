#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/jobs/batch/history.hpp"

namespace felzen::jobs {

/// Relative names count from the working folder or, if only that fits, from the list's own.
std::vector<std::filesystem::path> read_list(const std::filesystem::path& list);

/// The files that a list names, and their places in the output folder. A file's place counts from
/// the same folder in every run, however the list changes.
class ListedFiles {
 public:
  ListedFiles() = default;
  /// `history` is the output folder's.
  ListedFiles(const std::vector<std::filesystem::path>& files, const History& history);

  std::size_t size() const { return paths_.size(); }
  InputFile operator[](std::size_t index) const;
  bool include(const std::filesystem::path& path) const;
  /// How many of the list's names were label files of earlier runs.
  long left_out() const { return left_out_; }

 private:
  std::filesystem::path known_root(const std::filesystem::path& path) const;
  void recover_version_1_roots(const History& history);
  void find_clashes();

  std::vector<std::string> paths_;  ///< Absolute and sorted.
  std::set<std::string> known_roots_;
  std::filesystem::path shared_folder_;         ///< The root of files below none that is known.
  std::map<std::size_t, std::size_t> clashes_;  ///< A file, and the one that has its place.
  long left_out_ = 0;
};

}  // namespace felzen::jobs
