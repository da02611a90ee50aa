#pragma once

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <memory>
#include <utility>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"

namespace felzen::io {

/// Reads parts of a file, so that one page of a huge stack costs only that page. It copies them,
/// because a mapped file that another program shortens ends the process with SIGBUS. Its errors
/// name no file.
class FileReader {
 public:
  /// A pipe or a small file is read at once.
  explicit FileReader(const std::filesystem::path& path);
  explicit FileReader(FileBytes bytes) : loaded_(std::move(bytes)), size_(loaded_.size) {}

  std::size_t size() const { return size_; }
  /// All bytes if they are in memory, or else none.
  std::string_view loaded() const { return loaded_.text(); }

  /// Both stop at the end of the file. `copy` returns the number of bytes.
  std::size_t copy(void* to, std::size_t offset, std::size_t size) const;
  FileBytes part(std::size_t offset, std::size_t size) const;
  FileBytes whole() const { return part(0, size_); }

  /// Returns `use(*this)`, unless the file was written to since it was opened. What was read may
  /// then be a mixture, so that is the error, whatever else it led to.
  template <class Use>
  auto if_unchanged(const Use& use) const {
    try {
      auto result = use(*this);
      check_unchanged();
      return result;
    } catch (const Error&) {
      check_unchanged();
      throw;
    }
  }

 private:
  void check_unchanged() const;

  std::shared_ptr<const int> descriptor_;  ///< Null for a pipe that has been read.
  FileBytes loaded_;
  std::size_t size_ = 0;
  timespec modified_{};
};

/// Returns `use(reader)`, and throws `FileError`.
template <class Use>
auto read_file(const std::filesystem::path& path, const Use& use, const Extent& extent = {}) {
  return naming_file(path, [&] { return FileReader(path).if_unchanged(use); }, extent);
}

}  // namespace felzen::io
