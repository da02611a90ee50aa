#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace felzen::io {

/// A file that appears under its name whole or not at all, even if the process is killed. A
/// symbolic link is written through, and a device or pipe directly. Throws `FileError`.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const std::filesystem::path& path() const { return path_; }
  /// For libraries that open a file themselves. It exists, and has the final name's extension.
  const std::filesystem::path& temporary_path() const { return temporary_; }
  /// For libraries that seek. It is open for reading too, unless it is a device or a pipe.
  int descriptor() const { return descriptor_; }

  void write(std::span<const std::byte> bytes);
  /// Ends the writing, but keeps the file hidden until `commit`.
  void finish();
  void commit();

  /// Sidecars that describe the file being replaced. `commit` removes them.
  std::vector<std::filesystem::path> obsolete;

 private:
  void discard() noexcept;
  [[noreturn]] void fail();

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< Empty when there is nothing to rename or remove.
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

/// Complete, but not yet under their names.
using StagedFiles = std::deque<AtomicFile>;

void stage(const std::filesystem::path& path, std::string_view content, StagedFiles& staged);
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace felzen::io
