#include "cuda/primitives/scan.hpp"

#include <utility>

#if FELZEN_CUDA
#include <cub/device/device_scan.cuh>

#include "cuda/runtime/launch.cuh"
#endif

namespace felzen {

std::size_t scan_scratch_bytes([[maybe_unused]] Executor& executor, [[maybe_unused]] u32 count) {
  std::size_t bytes = 0;
#if FELZEN_CUDA
  u32* const nowhere = nullptr;
  if (executor.on_gpu())
    check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, nowhere, nowhere, int(count),
                                        native(executor.stream())));
#endif
  return bytes;
}

void exclusive_scan([[maybe_unused]] Executor& executor, u32* values, u32 count,
                    [[maybe_unused]] std::span<u8> scratch) {
#if FELZEN_CUDA
  if (executor.on_gpu()) {
    std::size_t bytes = scratch.size();
    check(cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, values, values, int(count),
                                        native(executor.stream())));
    return;
  }
#endif
  // Not std::exclusive_scan, which is wrong in place before libstdc++ 12.3.
  u32 sum = 0;
  for (u32 i = 0; i < count; ++i) sum += std::exchange(values[i], sum);
}

}  // namespace felzen
