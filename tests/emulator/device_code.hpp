// What kernels call. A block is a host thread, and a CUDA thread a fiber within it.
#pragma once

#include <bit>
#include <chrono>
#include <functional>

#include "cuda/core/atomics.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
// NOLINTNEXTLINE(modernize-macro-to-enum): nvcc defines it as a macro.
#define __CUDA_ARCH_LIST__ 750
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static thread_local

struct dim3 {
  unsigned x;
  constexpr explicit dim3(unsigned size = 1) : x(size) {}
};
inline constinit thread_local dim3 threadIdx;
inline constinit thread_local dim3 blockIdx;
inline constinit thread_local dim3 blockDim;
inline constinit thread_local dim3 gridDim;

namespace emulator {

enum class Wait { none, warp, block, grid, done };

/// Suspends the calling CUDA thread until all in its warp, block or grid wait for the same.
void wait_for(Wait barrier);
/// A collective of the whole warp. Returns what each lane offered.
const unsigned* exchange(unsigned mask, unsigned value);

/// Warps, and lanes within them, run in shuffled order and each as far as it can, which exposes
/// a missing barrier. A barrier that some thread never reaches aborts.
void run_grid(unsigned blocks, unsigned threads, bool cooperative,
              const std::function<void()>& kernel);

}  // namespace emulator

inline void __syncthreads() { emulator::wait_for(emulator::Wait::block); }
inline void __syncwarp() { emulator::exchange(~0u, 0); }

inline unsigned __shfl_sync(unsigned mask, unsigned value, int lane) {
  return emulator::exchange(mask, value)[lane % 32];
}

inline unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return emulator::exchange(mask, value)[lane >= distance ? lane - distance : lane];
}

inline unsigned __ballot_sync(unsigned mask, bool condition) {
  const unsigned* const lanes = emulator::exchange(mask, condition);
  unsigned bits = 0;
  for (int lane = 0; lane < 32; ++lane) bits |= lanes[lane] << lane;
  return bits;
}

inline int __ffs(int bits) { return bits ? std::countr_zero(unsigned(bits)) + 1 : 0; }
inline int __popc(unsigned bits) { return std::popcount(bits); }
// NOLINTEND(bugprone-reserved-identifier)

inline long long clock64() { return std::chrono::steady_clock::now().time_since_epoch().count(); }
