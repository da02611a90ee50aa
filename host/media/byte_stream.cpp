#include "host/media/byte_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <vector>

namespace felzen::media {
namespace {

constexpr int kBufferBytes = 1 << 16;

int system_checked(long result, const std::string& context) {
  return checked(result < 0 ? AVERROR(errno) : int(result), context);
}

int read_some(AVIOContext& origin, std::uint8_t* buffer, int size) {
  const int count = avio_read_partial(&origin, buffer, size);
  // FFmpeg reports the proper end of an HTTP response without a length as an error.
  if (count != AVERROR(EIO) || avio_size(&origin) > 0) return count;
  origin.error = 0;
  return AVERROR_EOF;
}

}  // namespace

ByteStream::ByteStream(int descriptor, Watchdog& watchdog, AVIOContext* rest)
    : descriptor_(descriptor),
      start_(lseek(descriptor, 0, SEEK_CUR)),
      watchdog_(watchdog),
      rest_(rest) {
  const auto on_read = [](void* self, std::uint8_t* buffer, int size) {
    return static_cast<ByteStream*>(self)->read(buffer, size);
  };
  const auto on_seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<ByteStream*>(self)->seek(offset, whence);
  };
  struct stat status{};
  const bool file = !rest && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  context_ = allocated(
      avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(kBufferBytes))),
                         kBufferBytes, 0, this, on_read, nullptr, file ? +on_seek : nullptr));
}

ByteStream::~ByteStream() {
  av_free(context_->buffer);
  avio_context_free(&context_);
  close(descriptor_);
}

int ByteStream::read(std::uint8_t* buffer, int size) {
  for (pollfd input{descriptor_, POLLIN, 0};;) {
    if (poll(&input, 1, 100) <= 0) {
      if (watchdog_.gives_up()) return AVERROR_EXIT;
      continue;
    }
    auto count = int(::read(descriptor_, buffer, size));
    if (count < 0 && errno == EAGAIN) continue;
    if (count < 0) return AVERROR(errno);
    watchdog_.restart();
    if (count == 0 && rest_) count = read_some(*rest_, buffer, size);
    return count ? count : AVERROR_EOF;
  }
}

std::int64_t ByteStream::seek(std::int64_t offset, int whence) const {
  if (whence == AVSEEK_SIZE) {
    struct stat status{};
    return fstat(descriptor_, &status) == 0 ? status.st_size - start_ : AVERROR(errno);
  }
  const off_t reached = lseek(descriptor_, offset + (whence == SEEK_SET ? start_ : 0), whence);
  return reached < 0 ? AVERROR(errno) : reached - start_;
}

std::unique_ptr<ByteStream> read_ahead(AVIOContext& origin,
                                       std::optional<std::chrono::seconds> patience,
                                       Watchdog& watchdog, const std::string& name) {
  using Clock = std::chrono::steady_clock;
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  const std::string context = name + ": cannot be stored in " + folder.string() + " (TMPDIR)";
  std::string path = folder / "felzen-XXXXXX";
  const int descriptor = system_checked(mkostemp(path.data(), O_CLOEXEC), context);
  unlink(path.c_str());
  const auto closer = [](const int* open_file) { close(*open_file); };
  const std::unique_ptr<const int, decltype(closer)> guard(&descriptor, closer);

  const Clock::time_point deadline = patience ? Clock::now() + *patience : Clock::time_point::max();
  std::vector<std::uint8_t> chunk(kBufferBytes);
  int count = 0;
  while (count >= 0 && Clock::now() < deadline && !watchdog.gives_up()) {
    count = read_some(origin, chunk.data(), kBufferBytes);
    for (int done = 0; done < count;)
      done += system_checked(write(descriptor, chunk.data() + done, count - done), context);
  }
  lseek(descriptor, 0, SEEK_SET);
  return std::make_unique<ByteStream>(system_checked(dup(descriptor), context), watchdog,
                                      count == AVERROR_EOF ? nullptr : &origin);
}

}  // namespace felzen::media
