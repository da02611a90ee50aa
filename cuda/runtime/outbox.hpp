#pragma once

#include <cstddef>

#include <felzen/device.hpp>

#include <felzen/memory.hpp>
#include "host/base/numbers.hpp"

namespace felzen {

/// Sends host tables to the GPU without blocking, and without the table having to outlive the call.
class Outbox {
 public:
  void send(Stream stream, void* to, const void* from, std::size_t bytes);
  /// Tells that all that was sent has arrived.
  void recycle() { used_ = 0; }
  bool empty() const { return used_ == 0; }

 private:
  Buffer<u8> pinned_{Space::pinned};
  std::size_t used_ = 0;
  std::size_t most_wanted_ = 0;
};

}  // namespace felzen
