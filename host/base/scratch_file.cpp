#include "host/base/scratch_file.hpp"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include <felzen/error.hpp>

namespace felzen {

// Network file systems lack O_TMPFILE.
ScratchFile::ScratchFile(std::string folder) : folder_(std::move(folder)) {
  std::string name = folder_ + "/.felzen-partial-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail();
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

std::uint64_t ScratchFile::free_bytes() const {
  struct statvfs disk{};
  if (fstatvfs(descriptor_, &disk) != 0) fail();
  return std::uint64_t{disk.f_bavail} * disk.f_frsize;
}

void ScratchFile::write_bytes(std::uint64_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) done += count;
  }
}

void ScratchFile::read_bytes(std::uint64_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    errno = EIO;
    const ssize_t count = pread(descriptor_, &bytes[done], bytes.size() - done, offset + done);
    if (count <= 0 && errno != EINTR) fail();
    if (count > 0) done += count;
  }
}

void ScratchFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw Error("scratch space in " + folder_ + ": " + cause);
}

}  // namespace felzen
