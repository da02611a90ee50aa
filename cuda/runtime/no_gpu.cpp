#include <felzen/error.hpp>

#include "cuda/runtime/gpu.hpp"

namespace felzen {
namespace {

[[noreturn]] void refuse() {
  throw DeviceError("no GPU: this felzen was built without the CUDA toolkit");
}

}  // namespace

bool built_with_cuda() { return false; }
std::vector<GpuInfo> list_gpus() { return {}; }
std::vector<int> started_gpus() { return {}; }
std::unique_ptr<GpuQueue> GpuQueue::open(int /*index*/) { refuse(); }
void* allocate_for_gpu(std::size_t /*bytes*/, bool /*pinned*/) { refuse(); }
void free_for_gpu(void* /*memory*/, bool /*pinned*/) noexcept {}
void push_profiler_range(const char* /*name*/) {}
void pop_profiler_range() {}

}  // namespace felzen
