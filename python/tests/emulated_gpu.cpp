// What the tests' stand-in for a GPU framework calls through ctypes.
#include <cuda_runtime.h>

#pragma GCC visibility push(default)
extern "C" {

cudaStream_t emulated_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

/// To the GPU this is only queued: it happens when something waits for `stream`.
int emulated_copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}
}
#pragma GCC visibility pop
