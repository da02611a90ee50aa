#include "tests/emulator/runtime.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "cuda/runtime/driver.hpp"

namespace emulator {

using Operation = std::function<void()>;

struct Queue : std::enable_shared_from_this<Queue> {
  std::deque<Operation> waiting;
  std::size_t finished = 0;

  std::size_t queued() const { return finished + waiting.size(); }

  void run_until(std::size_t position) {
    while (finished < position) {
      const Operation operation = std::move(waiting.front());
      waiting.pop_front();
      ++finished;
      operation();
    }
  }
};

struct Event {
  std::shared_ptr<Queue> queue;
  std::size_t position = 0;
};

namespace {

struct Allocation {
  char* mapping;
  std::size_t mapped_bytes;  // Without the guard page.
  std::size_t bytes;
  bool on_device;
};

/// Held by each call that needs a context.
struct Lock {
  explicit Lock(std::recursive_mutex& mutex) : lock(mutex) {
    if (!thread_context()) thread_context() = &mutex;
  }
  std::scoped_lock<std::recursive_mutex> lock;
};

struct Device {
  std::recursive_mutex mutex;
  std::map<const void*, Allocation> allocations;
  std::map<Queue*, std::shared_ptr<Queue>> queues{{nullptr, std::make_shared<Queue>()}};
  std::size_t memory_limit = std::size_t{4} << 30;
  std::size_t memory_in_use = 0;
  std::atomic<bool> launch_fails = false;
  std::atomic<std::size_t> allocation_count = 0;
  std::atomic<std::size_t> wait_count = 0;
  std::atomic<bool> refuses_kernels = false;
  std::atomic<bool> started = false;

  Queue& queue(cudaStream_t stream) { return *queues.at(stream); }

  void protect(int access) const {
    for (const auto& [address, allocation] : allocations)
      if (allocation.on_device) mprotect(allocation.mapping, allocation.mapped_bytes, access);
  }

  void run_until(Queue& queue, std::size_t position) {
    ++wait_count;
    protect(PROT_READ | PROT_WRITE);
    queue.run_until(position);
    protect(PROT_NONE);
  }

  const Allocation* holder(const void* address, std::size_t bytes) const {
    auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return nullptr;
    const auto& [start, allocation] = *--after;
    const bool inside = static_cast<const char*>(address) + bytes <=
                        static_cast<const char*>(start) + allocation.bytes;
    return inside ? &allocation : nullptr;
  }

  cudaError_t allocate(void** memory, std::size_t bytes, bool on_device) {
    const Lock lock(mutex);
    if (on_device && memory_in_use + bytes > memory_limit) return cudaErrorMemoryAllocation;
    const std::size_t page = getpagesize();
    const std::size_t mapped = felzen::divide_up(bytes, page) * page;
    auto* const mapping = static_cast<char*>(
        mmap(nullptr, mapped + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    std::memset(mapping, 0xcd, mapped);
    mprotect(on_device ? mapping : mapping + mapped, on_device ? mapped + page : page, PROT_NONE);
    *memory = mapping + (mapped - bytes) / 256 * 256;
    allocations[*memory] = {mapping, mapped, bytes, on_device};
    memory_in_use += on_device ? bytes : 0;
    ++allocation_count;
    return cudaSuccess;
  }

  cudaError_t release(const void* memory) {
    const Lock lock(mutex);
    for (const auto& [stream, queue] : queues) run_until(*queue, queue->queued());
    const Allocation allocation = allocations.extract(memory).mapped();
    munmap(allocation.mapping, allocation.mapped_bytes + getpagesize());
    memory_in_use -= allocation.on_device ? allocation.bytes : 0;
    return cudaSuccess;
  }
};

Device device;

}  // namespace

void enqueue(Queue* stream, Operation operation) {
  const Lock lock(device.mutex);
  device.queue(stream).waiting.push_back(std::move(operation));
}

void limit_device_memory(std::size_t bytes) { device.memory_limit = bytes; }
void fail_next_launch() { device.launch_fails = true; }
bool take_launch_failure() { return device.launch_fails.exchange(false); }
std::size_t allocation_count() { return device.allocation_count; }
std::size_t wait_count() { return device.wait_count; }
void refuse_kernels(bool refuse) { device.refuses_kernels = refuse; }

void*& thread_context() {
  thread_local void* context = nullptr;
  return context;
}

}  // namespace emulator

using emulator::device;
using emulator::Lock;

const felzen::Driver* felzen::loaded_driver() {
  static constexpr Driver kDriver{
      [](int* handle, int index) { return *handle = index; },  // Only GPU 0 exists.
      [](int /*handle*/, unsigned* /*flags*/, int* active) {
        *active = device.started;
        return 0;
      },
      [](void** context, int /*handle*/) {
        device.started = true;
        *context = &device;
        return 0;
      },
      [](void** context) {
        *context = emulator::thread_context();
        return 0;
      },
      [](void* context) {
        emulator::thread_context() = context;
        return 0;
      }};
  return &kDriver;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, void (* /*kernel*/)()) {
  const Lock lock(device.mutex);
  return device.refuses_kernels ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  constexpr int kValues[] = {7, 5, emulator::kMultiprocessors};
  *value = kValues[attribute];
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {"emulator", emulator::kMultiprocessors, device.memory_limit};
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return device.allocate(memory, bytes, true);
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return device.allocate(memory, bytes, false);
}

cudaError_t cudaFree(void* memory) { return device.release(memory); }
cudaError_t cudaFreeHost(void* memory) { return device.release(memory); }

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  const Lock lock(device.mutex);
  *total_bytes = device.memory_limit;
  *free_bytes = device.memory_limit - std::min(device.memory_limit, device.memory_in_use);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const Lock lock(device.mutex);
  *attributes = {cudaMemoryTypeUnregistered, 0};
  if (const emulator::Allocation* allocation = device.holder(address, 1))
    attributes->type = allocation->on_device ? cudaMemoryTypeDevice : cudaMemoryTypeHost;
  return cudaSuccess;
}

// Pageable memory is read at once and written before the call returns. All else is queued.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int /*kind*/,
                            cudaStream_t stream) {
  const Lock lock(device.mutex);
  for (const void* address : {static_cast<const void*>(to), from})
    if (device.holder(address, 1) && !device.holder(address, bytes)) return cudaErrorInvalidValue;
  if (device.holder(from, 1)) {
    emulator::enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  } else {
    const std::vector<char> staged(static_cast<const char*>(from),
                                   static_cast<const char*>(from) + bytes);
    emulator::enqueue(stream, [=] { std::memcpy(to, staged.data(), bytes); });
  }
  return device.holder(to, 1) ? cudaSuccess : cudaStreamSynchronize(stream);
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream) {
  const Lock lock(device.mutex);
  if (!device.holder(to, bytes)) return cudaErrorInvalidValue;
  emulator::enqueue(stream, [=] { std::memset(to, byte, bytes); });
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const Lock lock(device.mutex);
  for (const auto& [stream, queue] : device.queues) device.run_until(*queue, queue->queued());
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const Lock lock(device.mutex);
  const auto queue = std::make_shared<emulator::Queue>();
  *stream = queue.get();
  device.queues[*stream] = queue;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Lock lock(device.mutex);
  cudaStreamSynchronize(stream);
  device.queues.erase(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const Lock lock(device.mutex);
  emulator::Queue& queue = device.queue(stream);
  device.run_until(queue, queue.queued());
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const Lock lock(device.mutex);
  if (event->queue)
    emulator::enqueue(stream, [mark = *event] { mark.queue->run_until(mark.position); });
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  const Lock lock(device.mutex);
  *event = new emulator::Event;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const Lock lock(device.mutex);
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const Lock lock(device.mutex);
  emulator::Queue& queue = device.queue(stream);
  *event = {queue.shared_from_this(), queue.queued()};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const Lock lock(device.mutex);
  if (event->queue) device.run_until(*event->queue, event->position);
  return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const Lock lock(device.mutex);
  return event->queue && event->queue->finished < event->position ? cudaErrorNotReady : cudaSuccess;
}
