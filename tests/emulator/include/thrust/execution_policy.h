#pragma once

#include <cuda_runtime.h>

namespace thrust::cuda {

template <class Allocator>
struct Policy {
  Allocator* allocator;
  cudaStream_t stream;

  Policy on(cudaStream_t other) const { return {allocator, other}; }
};

template <class Allocator>
Policy<Allocator> par_nosync(Allocator& allocator) {
  return {&allocator, nullptr};
}

}  // namespace thrust::cuda
