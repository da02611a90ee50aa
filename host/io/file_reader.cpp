#include "host/io/file_reader.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace felzen::io {
namespace {

constexpr std::size_t kLargestLoaded = std::size_t{1} << 20;
constexpr std::size_t kFirstPipeRead = std::size_t{64} << 10;
constexpr const char* kChanged = "the file changed while it was being read";

std::shared_ptr<const int> open_to_read(const std::filesystem::path& path) {
  const std::shared_ptr<int> descriptor(new int(-1), [](const int* open_file) {
    if (*open_file >= 0) close(*open_file);
    delete open_file;
  });
  *descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (*descriptor < 0) throw Error(system_cause());
  return descriptor;
}

struct stat status_of(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) throw Error(system_cause());
  return status;
}

FileBytes read_to_end(int descriptor, std::size_t capacity) {
  FileBytes file{allocate(capacity)};
  while (true) {
    if (file.size == capacity) {
      capacity *= 2;
      Buffer larger = allocate(capacity);
      std::copy_n(file.buffer.get(), file.size, larger.get());
      file.buffer = std::move(larger);
    }
    const ssize_t count = read(descriptor, file.buffer.get() + file.size, capacity - file.size);
    if (count == 0) return file;
    if (count > 0) {
      file.size += count;
    } else if (errno != EINTR) {
      throw Error(system_cause());
    }
  }
}

}  // namespace

FileReader::FileReader(const std::filesystem::path& path) : descriptor_(open_to_read(path)) {
  const struct stat status = status_of(*descriptor_);
  if (S_ISDIR(status.st_mode)) throw Error("is a folder, not a file");
  if (S_ISCHR(status.st_mode)) throw Error("is a device, not a file");
  size_ = status.st_size;
  modified_ = status.st_mtim;
  if (size_ > kLargestLoaded) return;
  const bool is_stream = size_ == 0 || !S_ISREG(status.st_mode);
  loaded_ = read_to_end(*descriptor_, is_stream ? kFirstPipeRead : size_ + 1);
  size_ = loaded_.size;
  if (is_stream) descriptor_.reset();
}

std::size_t FileReader::copy(void* to, std::size_t offset, std::size_t size) const {
  if (offset >= size_) return 0;
  if (loaded_.buffer) return loaded().copy(static_cast<char*>(to), size, offset);
  size = std::min(size, size_ - offset);
  for (std::size_t done = 0; done < size;) {
    const ssize_t count =
        pread(*descriptor_, static_cast<char*>(to) + done, size - done, off_t(offset + done));
    if (count == 0) throw Error(kChanged);
    if (count > 0) {
      done += count;
    } else if (errno != EINTR) {
      throw Error(system_cause());
    }
  }
  return size;
}

FileBytes FileReader::part(std::size_t offset, std::size_t size) const {
  offset = std::min(offset, size_);
  size = std::min(size, size_ - offset);
  if (loaded_.buffer) return {Buffer(loaded_.buffer, loaded_.buffer.get() + offset), size};
  FileBytes bytes{allocate(size), size};
  copy(bytes.buffer.get(), offset, size);
  return bytes;
}

void FileReader::check_unchanged() const {
  if (!descriptor_) return;
  const struct stat now = status_of(*descriptor_);
  if (std::size_t(now.st_size) != size_ || now.st_mtim.tv_sec != modified_.tv_sec ||
      now.st_mtim.tv_nsec != modified_.tv_nsec)
    throw Error(kChanged);
}

}  // namespace felzen::io
