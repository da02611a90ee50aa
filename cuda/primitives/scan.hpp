#pragma once

#include <cstddef>
#include <span>

#include "cuda/runtime/executor.hpp"
#include "host/base/numbers.hpp"

namespace felzen {

/// The bytes of scratch memory that scanning `count` values takes.
std::size_t scan_scratch_bytes(Executor& executor, u32 count);

/// Replaces each value by the sum of those before it. All memory is the executor's.
void exclusive_scan(Executor& executor, u32* values, u32 count, std::span<u8> scratch);

/// Scratch memory for scans, for a stage that has none to spare.
class ScanScratch {
 public:
  explicit ScanScratch(Executor& executor) : executor_(executor), bytes_(executor.space()) {}

  std::span<u8> reserve(u32 count) {
    const std::size_t bytes = scan_scratch_bytes(executor_, count);
    return {bytes_.reserve(bytes), bytes};
  }

 private:
  Executor& executor_;
  Buffer<u8> bytes_;
};

}  // namespace felzen
