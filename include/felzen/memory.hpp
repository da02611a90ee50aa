// Memory and streams for programs that use a GPU through felzen alone.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <felzen/device.hpp>
#include <felzen/error.hpp>

namespace felzen {

enum class Space {
  host,
  pinned,  ///< Host memory that a GPU copies from and to without blocking.
  device,  ///< On the GPU that is current at allocation.
};

/// Uninitialised, and aligned to 256 bytes. Host pages cost nothing until they are touched.
std::shared_ptr<void> allocate(Space space, std::size_t bytes);

/// Uninitialised storage that only grows, so that a warm workspace never allocates.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(Space space = Space::host) : space_(space) {}
  explicit Buffer(std::size_t count) : space_(Space::host) { reserve(count); }
  Buffer(Buffer&&) = default;
  Buffer& operator=(Buffer&&) = default;

  /// Makes room for `count` items. Growing discards the contents.
  T* reserve(std::size_t count) {
    if (count * sizeof(T) > bytes()) grow(count * sizeof(T));
    return data();
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  T& operator[](std::size_t i) const { return data()[i]; }
  std::size_t bytes() const { return memory_ ? bytes_ : 0; }

 private:
  // Freeing a GPU's memory waits for the whole device, so those buffers grow by half at least.
  void grow(std::size_t needed) {
    const std::size_t roomy = space_ == Space::host ? 0 : bytes() + bytes() / 2;
    memory_.reset();  // First, so that the old and the new need not fit together.
    try {
      if (roomy > needed) memory_ = allocate(space_, bytes_ = roomy);
    } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the exact size may still fit.
    }
    if (!memory_) memory_ = allocate(space_, bytes_ = needed);
  }

  Space space_;
  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
};

/// A stream and memory on one device. On the CPU, the stream is null and the memory is the host's.
class DeviceQueue {
 public:
  explicit DeviceQueue(Device device);
  DeviceQueue(DeviceQueue&&) noexcept;
  DeviceQueue& operator=(DeviceQueue&&) noexcept;
  ~DeviceQueue();

  Stream stream();
  std::shared_ptr<void> allocate(std::size_t bytes);
  /// Between any two kinds of memory, after earlier work on `stream`. Waits.
  void copy(void* to, const void* from, std::size_t bytes, Stream stream);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
