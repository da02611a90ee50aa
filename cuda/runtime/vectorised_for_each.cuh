// `for_each`, compiled on the CPU for the widest vectors that it has.
#pragma once

#include "cuda/runtime/for_each.cuh"
#include "host/base/vectorised.hpp"

// Unrolls a short loop on the host too, so that the arrays it indexes can stay in registers.
#ifdef __CUDACC__
#define FELZEN_UNROLL_ALWAYS FELZEN_UNROLL
#else
#define FELZEN_UNROLL_ALWAYS FELZEN_PRAGMA(GCC unroll 32)
#endif

// Before a short loop that GCC would unroll, and then fail to vectorise.
#ifdef __CUDACC__
#define FELZEN_KEEP_ROLLED
#else
#define FELZEN_KEEP_ROLLED FELZEN_PRAGMA(GCC unroll 1)
#endif

// In a loop around one over lanes: stops GCC from fusing turns into a loop that it cannot
// vectorise.
#define FELZEN_KEEP_TURNS_APART asm volatile("")

namespace felzen {

template <class Functor>
FELZEN_VECTORISED void run_vectorised(const Functor& functor, std::size_t begin, std::size_t end) {
  const Functor local = functor;
  for (std::size_t i = begin; i < end; ++i) local(i);
}

template <class Functor>
void for_each_on_cpu(ThreadPool& pool, std::size_t count, const Functor& functor,
                     std::size_t cost) {
  for_each_range(pool, count, cost,
                 [&](std::size_t begin, std::size_t end) { run_vectorised(functor, begin, end); });
}

template <class Functor>
void for_each_vectorised(Executor& executor, std::size_t count, const Functor& functor,
                         std::size_t cost = 1) {
  if (!executor.on_gpu()) for_each_on_cpu(executor.pool(), count, functor, cost);
#if FELZEN_CUDA
  if (executor.on_gpu()) for_each_on_gpu(executor.stream(), count, functor);
#endif
}

/// `for_each_span`, with whole rows on the CPU.
template <class Functor>
void for_each_span_vectorised(Executor& executor, int width, int height, int gpu_length,
                              const Functor& functor) {
  const int length = executor.on_gpu() ? gpu_length : width;
  const auto per_row = u32(divide_up(width, length));
  for_each_vectorised(executor, std::size_t{per_row} * height,
                      RowSpans<Functor>{functor, width, length, per_row}, length);
}

/// The pixels that a functor takes at once on the CPU.
inline constexpr int kCpuLanes = 16;

/// For a functor written for any number of lanes: those of a vector on the CPU, and one per thread
/// on a GPU. `Functor<lanes>` is made from `job`, and its `count()` says how many indices it has.
template <template <int> class Functor, class Job>
void for_each_in_lanes(Executor& executor, const Job& job, std::size_t cost) {
#if FELZEN_CUDA
  if (executor.on_gpu()) {
    const Functor<1> functor{job};
    for_each_on_gpu(executor.stream(), functor.count(), functor);
    return;
  }
#endif
  const Functor<kCpuLanes> functor{job};
  for_each_on_cpu(executor.pool(), functor.count(), functor, cost);
}

}  // namespace felzen
