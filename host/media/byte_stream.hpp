#pragma once

#include <chrono>

#include "host/media/watchdog.hpp"

namespace felzen::media {

/// A file descriptor as input for FFmpeg, whose own reader of pipes cannot be interrupted.
class ByteStream {
 public:
  /// Takes over `descriptor`, and can seek if that is a file. Where it ends, `rest` goes on.
  ByteStream(int descriptor, Watchdog& watchdog, AVIOContext* rest = nullptr);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  ~ByteStream();

  AVIOContext* get() const { return context_; }

 private:
  int read(std::uint8_t* buffer, int size);
  std::int64_t seek(std::int64_t offset, int whence) const;

  int descriptor_;
  std::int64_t start_;
  Watchdog& watchdog_;
  AVIOContext* rest_;
  AVIOContext* context_;
};

/// Stores what `origin` delivers in a nameless temporary file, until it ends or `patience` runs
/// out. The result gives all of `origin`'s bytes, and can seek if the end was reached.
std::unique_ptr<ByteStream> read_ahead(AVIOContext& origin,
                                       std::optional<std::chrono::seconds> patience,
                                       Watchdog& watchdog, const std::string& name);

}  // namespace felzen::media
