#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "host/jobs/batch/entry.hpp"

namespace felzen::jobs {

/// Whether a file of a manifest's name is one. Data sets often have a manifest.jsonl of their own.
bool is_manifest(const std::filesystem::path& path);

/// What the manifests in a folder say, of all shards. It keeps only an index, of 16 bytes for each
/// output, and any thread may ask it.
class History {
 public:
  /// A folder that cannot be listed has no history.
  explicit History(std::filesystem::path folder);

  bool has_manifest() const { return !manifests_.empty(); }
  /// One that a later felzen wrote, or else an empty name.
  const std::filesystem::path& newer_manifest() const { return newer_; }
  /// The folders from which the names of lists' outputs count, `as_recorded`.
  const std::set<std::string>& list_roots() const { return list_roots_; }

  bool names(const std::string& output) const;
  /// Within a manifest, the latest comes first.
  std::vector<Entry> entries_for(const std::string& output) const;

  bool has_version_1() const { return has_version_1_; }
  /// Version 1 records no source. Its stamp still shows whether an entry's outputs, all unchanged,
  /// came from this very file.
  bool stamp_fits(const Entry& entry, const InputFile& input) const;
  /// Whether a run of version 1 made outputs of this file under this relative name.
  bool version_1_placed(const InputFile& input) const;

 private:
  struct Mention {
    std::uint64_t name;
    std::uint64_t manifest : 20;
    std::uint64_t offset : 44;
  };

  void read(const std::filesystem::path& manifest);
  std::vector<Entry> look_up(std::uint64_t name) const;

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> manifests_;
  std::filesystem::path newer_;
  std::set<std::string> list_roots_;
  std::vector<Mention> mentions_;  ///< Sorted by name.
  bool has_version_1_ = false;
};

}  // namespace felzen::jobs
