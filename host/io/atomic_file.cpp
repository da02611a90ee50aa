#include "host/io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <utility>

#include "host/io/file_error.hpp"

namespace felzen::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".felzen-partial-";
constexpr std::size_t kLongestExtension = 16;

// The name to replace, or nothing where the path must be written in place.
fs::path replaceable_name(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) throw FileError(path, error.message());
  if (fs::is_directory(status)) throw FileError(path, "is a folder, not a file");
  if (!path.has_filename()) throw FileError(path, "is not a file name");
  if (fs::is_other(status)) return {};
  fs::path target = path;
  while (fs::is_symlink(target, error)) {
    // /dev/stdout and its kin stand for a file that is already open.
    if (fs::canonical(target.parent_path(), error).native().starts_with("/proc/")) return {};
    target = target.parent_path() / fs::read_symlink(target, error);
    if (error) throw FileError(path, error.message());
  }
  return target;
}

}  // namespace

AtomicFile::AtomicFile(fs::path path)
    : path_(std::move(path)), target_(replaceable_name(path_)), temporary_(path_) {
  int flags = O_WRONLY | O_APPEND;
  if (!target_.empty()) {
    // Random, as process ids repeat between the hosts that share a folder.
    std::uint64_t token = 0;
    if (getentropy(&token, sizeof token) != 0) throw FileError(path_, system_cause());
    std::string extension = path_.extension();
    if (extension.size() > kLongestExtension) extension.clear();
    temporary_ = target_.parent_path() / fmt::format("{}{:016x}{}", kPrefix, token, extension);
    flags = O_RDWR | O_CREAT | O_EXCL;
  }
  descriptor_ = open(temporary_.c_str(), O_CLOEXEC | flags, 0666);
  if (descriptor_ < 0) {
    throw FileError(path_, errno == ENOENT ? "its folder does not exist" : system_cause());
  }
}

AtomicFile::~AtomicFile() { discard(); }

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void AtomicFile::finish() {
  // Network file systems report a full disk only on closing.
  if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) fail();
}

void AtomicFile::commit() {
  finish();
  // A private file stays private when it is replaced. Some file systems have no modes to set.
  struct stat replaced{};
  if (!target_.empty() && stat(target_.c_str(), &replaced) == 0) {
    chmod(temporary_.c_str(), replaced.st_mode & 0777);
  }
  if (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  target_.clear();
  for (const fs::path& sidecar : obsolete) unlink(sidecar.c_str());
}

void AtomicFile::discard() noexcept {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  if (!target_.empty()) unlink(temporary_.c_str());
  target_.clear();
}

void AtomicFile::fail() {
  const std::string cause = system_cause();
  discard();
  throw FileError(path_, cause);
}

void stage(const fs::path& path, std::string_view content, StagedFiles& staged) {
  staged.emplace_back(path).write(std::as_bytes(std::span(content)));
  staged.back().finish();
}

void write_file(const fs::path& path, std::string_view content) {
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(content)));
  file.commit();
}

}  // namespace felzen::io
