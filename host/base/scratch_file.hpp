#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace felzen {

/// A file without a name, which goes when it is closed. Threads may use different parts at once.
/// Failures are thrown as `Error`.
class ScratchFile {
 public:
  explicit ScratchFile(std::string folder);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  /// `place` counts items.
  template <class T>
  void write(std::uint64_t place, std::span<T> items) {
    write_bytes(place * sizeof(T), std::as_bytes(items));
  }
  template <class T>
  void read(std::uint64_t place, std::span<T> items) const {
    read_bytes(place * sizeof(T), std::as_writable_bytes(items));
  }

  std::uint64_t free_bytes() const;

 private:
  void write_bytes(std::uint64_t offset, std::span<const std::byte> bytes);
  void read_bytes(std::uint64_t offset, std::span<std::byte> bytes) const;
  [[noreturn]] void fail() const;

  std::string folder_;
  int descriptor_;
};

}  // namespace felzen
