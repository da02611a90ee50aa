#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <utility>

namespace cub {

struct DeviceScan {
  template <class T>
  static cudaError_t ExclusiveSum(void* scratch, std::size_t& bytes, const T* in, T* out, int count,
                                  cudaStream_t stream) {
    const std::size_t needed = 1024 + count / 64;
    if (!scratch) bytes = needed;
    if (!scratch) return cudaSuccess;
    if (bytes < needed) return cudaErrorInvalidValue;
    emulator::enqueue(stream, [=] {
      std::fill_n(static_cast<char*>(scratch), needed, '\xcd');
      T sum = 0;
      for (int i = 0; i < count; ++i) out[i] = std::exchange(sum, sum + in[i]);
    });
    return cudaSuccess;
  }
};

}  // namespace cub
