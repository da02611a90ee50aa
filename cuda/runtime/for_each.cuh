// Runs a functor for each index, on the executor's device.
//
// Pass a struct with a FELZEN_HD call operator: nvcc wraps a host/device lambda in an allocation
// and an indirect call, which the CPU path would pay per index.
#pragma once

#include <algorithm>
#include <cstddef>

#include "cuda/runtime/executor.hpp"
#include "host/base/numbers.hpp"

#if FELZEN_CUDA
#include "cuda/runtime/launch.cuh"
#endif

namespace felzen {

#if FELZEN_CUDA
inline constexpr unsigned kForEachThreads = 256;

template <class Functor>
__global__ __launch_bounds__(kForEachThreads) void for_each_kernel(std::size_t count,
                                                                   Functor functor) {
  const std::size_t i = std::size_t{blockIdx.x} * kForEachThreads + threadIdx.x;
  if (i < count) functor(i);
}

template <class Functor>
void for_each_on_gpu(Stream stream, std::size_t count, const Functor& functor) {
  const auto blocks = unsigned(divide_up<std::size_t>(count, kForEachThreads));
  if (blocks) launch(for_each_kernel<Functor>, {blocks, kForEachThreads}, stream, count, functor);
}
#endif

/// `cost` is as for `for_each_range`, and matters on the CPU alone.
template <class Functor>
void for_each(Executor& executor, std::size_t count, const Functor& functor, std::size_t cost = 1) {
#if FELZEN_CUDA
  if (executor.on_gpu()) {
    for_each_on_gpu(executor.stream(), count, functor);
    return;
  }
#endif
  for_each_range(executor.pool(), count, cost, [&](std::size_t begin, std::size_t end) {
    const Functor local = functor;  // A copy that stores cannot alias.
    for (std::size_t i = begin; i < end; ++i) local(i);
  });
}

template <class Functor>
struct RowSpans {
  Functor functor;
  int width;
  int length;
  u32 per_row;

  FELZEN_HD void operator()(std::size_t i) const {
    const u32 y = u32(i) / per_row;
    const int begin = int(u32(i) - y * per_row) * length;
    functor(int(y), begin, lesser(begin + length, width));
  }
};

/// Calls `functor(y, begin, end)` on pieces of rows: long ones on the CPU, and of `gpu_length`
/// pixels on a GPU. Take 1 for a plain map, and more where a run of pixels shares an atomic.
template <class Functor>
void for_each_span(Executor& executor, int width, int height, int gpu_length,
                   const Functor& functor) {
  constexpr int kCpuLength = 8192;
  const int length = std::min(width, executor.on_gpu() ? gpu_length : kCpuLength);
  const auto per_row = u32(divide_up(width, length));
  for_each(executor, std::size_t{per_row} * height,
           RowSpans<Functor>{functor, width, length, per_row}, length);
}

}  // namespace felzen
