#include "cuda/runtime/gpu.hpp"

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <optional>
#include <string>

#include "cuda/runtime/context.hpp"
#include "cuda/runtime/launch.cuh"
#include "cuda/runtime/outbox.hpp"

namespace felzen {
namespace {

constexpr int kOldestComputeCapability = std::max(750, std::min({__CUDA_ARCH_LIST__})) / 10;

std::string mebibytes(std::size_t bytes) {
  return std::to_string(divide_up(bytes, std::size_t{1} << 20)) + " MiB";
}

int compute_capability(int index) {
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, index));
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, index));
  return 10 * major + minor;
}

__global__ void probe() {}

// Machine code suits few GPUs, and the driver may be too old to compile the PTX. Only it can tell.
void check_for_code(int index) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const std::string architecture = std::to_string(compute_capability(index));
  throw DeviceError("this build of felzen cannot run on cuda:" + std::to_string(index) + " (" +
                    cudaGetErrorString(status) + "); build it with CUDAARCHS=" + architecture +
                    " and a toolkit that the driver supports");
}

class CudaQueue final : public GpuQueue {
 public:
  explicit CudaQueue(int index) : index_(index), context_(primary_context(index)) {
    const CurrentContext current(context_);
    check_for_code(index);
    check(cudaEventCreateWithFlags(&done_, cudaEventDisableTiming));
  }

  ~CudaQueue() override {
    const CurrentContext current(context_);
    cudaEventDestroy(done_);
    if (own_stream_) cudaStreamDestroy(own_stream_);
  }

  void begin(Stream stream) override {
    in_call_.emplace(context_);
    stream_ = native(stream);
    if (!outbox_.empty() && cudaEventQuery(done_) == cudaSuccess) outbox_.recycle();
    const cudaError_t status = cudaStreamWaitEvent(stream_, done_, 0);
    if (status != cudaSuccess) in_call_.reset();
    check(status);
  }

  void end() noexcept override {
    cudaEventRecord(done_, stream_);
    in_call_.reset();
  }

  void wait() override {
    const CurrentContext current(context_);
    check(in_call_ ? cudaStreamSynchronize(stream_) : cudaEventSynchronize(done_));
    outbox_.recycle();
  }

  Stream own_stream() override {
    if (!own_stream_) {
      const CurrentContext current(context_);
      check(cudaStreamCreateWithFlags(&own_stream_, cudaStreamNonBlocking));
    }
    return {own_stream_};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  bool reaches(const void* address) override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address));
    if (attributes.type == cudaMemoryTypeDevice) return attributes.device == index_;
    return attributes.type != cudaMemoryTypeUnregistered;
  }

  void send(void* to, const void* from, std::size_t bytes) override {
    outbox_.send({stream_}, to, from, bytes);
  }

  void fill(void* to, int byte, std::size_t bytes) override {
    check(cudaMemsetAsync(to, byte, bytes, stream_));
  }

 private:
  int index_;
  void* context_;
  std::optional<CurrentContext> in_call_;
  Outbox outbox_;
  cudaStream_t stream_ = nullptr;
  cudaStream_t own_stream_ = nullptr;
  cudaEvent_t done_ = nullptr;
};

}  // namespace

bool built_with_cuda() { return true; }

std::vector<GpuInfo> list_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    cudaGetLastError();
    return {};
  }
  std::vector<GpuInfo> gpus;
  for (int index = 0; index < count; ++index) {
    const int capability = compute_capability(index);
    if (capability < kOldestComputeCapability) continue;
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index));
    gpus.push_back({index, properties.name, capability, properties.multiProcessorCount,
                    properties.totalGlobalMem});
  }
  return gpus;
}

std::unique_ptr<GpuQueue> GpuQueue::open(int index) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    throw DeviceError(std::string("no GPU: ") + cudaGetErrorString(status));
  }
  const std::string name = "cuda:" + std::to_string(index);
  if (index < 0 || index >= count)
    throw DeviceError("no GPU " + name + ": " + std::to_string(count) + " visible");
  if (compute_capability(index) < kOldestComputeCapability)
    throw DeviceError(name + " is too old: this build of felzen needs sm_" +
                      std::to_string(kOldestComputeCapability) + " or later");
  return std::make_unique<CudaQueue>(index);
}

void* allocate_for_gpu(std::size_t bytes, bool pinned) {
  const CurrentContext current(some_context());
  void* memory = nullptr;
  const cudaError_t status =
      pinned ? cudaHostAlloc(&memory, bytes, cudaHostAllocPortable) : cudaMalloc(&memory, bytes);
  if (status != cudaErrorMemoryAllocation) {
    check(status);
    return memory;
  }
  cudaGetLastError();
  if (pinned)
    throw OutOfMemory("out of pinned host memory: " + mebibytes(bytes) + " needed", bytes);
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  throw OutOfMemory(
      "out of GPU memory: " + mebibytes(bytes) + " needed, " + mebibytes(free_bytes) + " free",
      bytes);
}

// Both calls wait for work that is still using the memory.
void free_for_gpu(void* memory, bool pinned) noexcept {
  const CurrentContext current(some_context());
  if (pinned)
    cudaFreeHost(memory);
  else
    cudaFree(memory);
}

void push_profiler_range(const char* name) { nvtxRangePushA(name); }
void pop_profiler_range() { nvtxRangePop(); }

}  // namespace felzen
