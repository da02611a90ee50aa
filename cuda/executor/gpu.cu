#include "cuda/executor/gpu.hpp"

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>

#include "cuda/executor/launch.cuh"
#include "cuda/portable/config.hpp"

namespace felzen {
namespace {

constexpr int kOldestComputeCapability = 75;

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

// Selecting a GPU takes a context on it, with hundreds of megabytes. A thread that has none would
// be given GPU 0, which on a shared server may be somebody else's.
bool thread_has_context() {
  using GetContext = int (*)(void**);
  static const auto get_context = [] {
    void* function = nullptr;
    cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &function, 12000, cudaEnableDefault,
                                     nullptr);
    return reinterpret_cast<GetContext>(function);
  }();
  void* context = nullptr;
  return get_context && get_context(&context) == 0 && context;
}

std::atomic<int> last_opened_gpu = 0;

void select_a_gpu_in_use() {
  if (!thread_has_context()) cudaSetDevice(last_opened_gpu);
}

// Kernel arguments are copied at launch, which makes them the one way to send host bytes that
// neither blocks nor needs a pinned buffer to outlive the call.
struct Parcel {
  static constexpr unsigned kCapacity = 4000;
  unsigned bytes;
  u8 content[kCapacity];
};

__global__ void deliver(const __grid_constant__ Parcel parcel, u8* to) {
  for (unsigned i = threadIdx.x; i < parcel.bytes; i += blockDim.x) to[i] = parcel.content[i];
}

class CudaQueue final : public GpuQueue {
 public:
  explicit CudaQueue(int index) : index_(index) {
    make_current();
    const cudaError_t status = cudaEventCreateWithFlags(&done_, cudaEventDisableTiming);
    restore_current();
    check(status);
  }

  ~CudaQueue() override {
    cudaEventDestroy(done_);
    if (own_stream_) cudaStreamDestroy(own_stream_);
  }

  void begin(Stream stream) override {
    make_current();
    stream_ = native(stream);
    const cudaError_t status = cudaStreamWaitEvent(stream_, done_, 0);
    if (status != cudaSuccess) restore_current();
    check(status);
    open_ = true;
  }

  void end() noexcept override {
    cudaEventRecord(done_, stream_);
    open_ = false;
    restore_current();
  }

  void wait() override {
    check(open_ ? cudaStreamSynchronize(stream_) : cudaEventSynchronize(done_));
  }

  Stream own_stream() override {
    if (!own_stream_) {
      make_current();
      const cudaError_t status = cudaStreamCreateWithFlags(&own_stream_, cudaStreamNonBlocking);
      restore_current();
      check(status);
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
    Parcel parcel{};
    for (std::size_t at = 0; at < bytes; at += Parcel::kCapacity) {
      parcel.bytes = unsigned(std::min<std::size_t>(Parcel::kCapacity, bytes - at));
      std::memcpy(parcel.content, static_cast<const u8*>(from) + at, parcel.bytes);
      launch(deliver, {1, 128}, {stream_}, parcel, static_cast<u8*>(to) + at);
    }
  }

  void fill(void* to, int byte, std::size_t bytes) override {
    check(cudaMemsetAsync(to, byte, bytes, stream_));
  }

 private:
  void make_current() {
    previous_index_ = index_;
    if (thread_has_context()) check(cudaGetDevice(&previous_index_));
    check(cudaSetDevice(index_));
  }

  void restore_current() const noexcept {
    if (previous_index_ != index_) cudaSetDevice(previous_index_);
  }

  int index_;
  int previous_index_ = 0;
  bool open_ = false;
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
    throw DeviceError(name + " is too old: felzen needs compute capability 7.5");
  last_opened_gpu = index;
  return std::make_unique<CudaQueue>(index);
}

void* allocate_for_gpu(std::size_t bytes, bool pinned) {
  select_a_gpu_in_use();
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
  select_a_gpu_in_use();
  if (pinned)
    cudaFreeHost(memory);
  else
    cudaFree(memory);
}

void push_profiler_range(const char* name) { nvtxRangePushA(name); }
void pop_profiler_range() { nvtxRangePop(); }

}  // namespace felzen
