// What host code calls. The emulation is strict where real mistakes hide: queued work runs only
// when something waits for it, and device memory starts as garbage, ends at a guard page, and
// faults when the host touches it.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <tuple>

#include "tests/emulator/device_code.hpp"

namespace emulator {

struct Queue;
struct Event;

inline constexpr int kMultiprocessors = 3;

void enqueue(Queue* stream, std::function<void()> operation);

// For tests.
void limit_device_memory(std::size_t bytes);
void fail_next_launch();
bool take_launch_failure();
std::size_t allocation_count();
std::size_t wait_count();
/// Makes the GPU one for which the build has no code.
void refuse_kernels(bool refuse);
/// As with CUDA, a runtime call gives a thread that has no context that of GPU 0.
void*& thread_context();
/// How many times Thrust has sorted.
inline std::atomic<std::size_t> sort_count = 0;

}  // namespace emulator

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorLaunchOutOfResources,
  cudaErrorInsufficientDriver,
  cudaErrorNoKernelImageForDevice,
  cudaErrorNotReady,
};
enum cudaDeviceAttr {
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMultiProcessorCount,
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
// Flags that felzen passes in one way only.
enum {
  cudaEventDisableTiming,
  cudaHostAllocPortable,
  cudaLaunchAttributeCooperative,
  cudaMemcpyDefault,
  cudaStreamNonBlocking,
};

using cudaStream_t = emulator::Queue*;
using cudaEvent_t = emulator::Event*;

struct cudaFuncAttributes {};

struct cudaDeviceProp {
  const char* name;
  int multiProcessorCount;
  std::size_t totalGlobalMem;
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
};

struct cudaLaunchAttribute {
  int id;
  struct {
    int cooperative;
  } val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim = dim3();
  dim3 blockDim = dim3();
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorName(cudaError_t /*error*/) { return "cudaErrorEmulated"; }
inline const char* cudaGetErrorString(cudaError_t /*error*/) { return "emulated failure"; }

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)());
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);

cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream);

cudaError_t cudaDeviceSynchronize();
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "kernel parameters are limited to 4 KiB");
  static_assert((std::is_trivially_copyable_v<Parameters> && ...));
  const unsigned blocks = config->gridDim.x;
  const unsigned threads = config->blockDim.x;
  const bool cooperative = config->numAttrs != 0;
  if (blocks == 0 || threads == 0 || threads > 1024) return cudaErrorInvalidValue;
  if ((cooperative && blocks > emulator::kMultiprocessors) || emulator::take_launch_failure())
    return cudaErrorLaunchOutOfResources;
  emulator::enqueue(config->stream, [=, values = std::tuple<Parameters...>(arguments...)] {
    emulator::run_grid(blocks, threads, cooperative, [&] { std::apply(kernel, values); });
  });
  return cudaSuccess;
}
