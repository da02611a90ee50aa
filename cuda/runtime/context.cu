#include "cuda/runtime/context.hpp"

#include <atomic>
#include <string>

#include "cuda/runtime/driver.hpp"
#include "cuda/runtime/gpu.hpp"
#include "cuda/runtime/launch.cuh"

namespace felzen {
namespace {

std::atomic<void*> last_opened = nullptr;

void* current_context() {
  void* context = nullptr;
  if (const Driver* const driver = loaded_driver()) driver->context_get_current(&context);
  return context;
}

}  // namespace

// It is never released, as the runtime's own reference is not.
void* primary_context(int index) {
  const Driver* const driver = loaded_driver();
  int device = 0;
  void* context = nullptr;
  int status = driver ? driver->device_get(&device, index) : int{cudaErrorInsufficientDriver};
  if (status == 0) status = driver->primary_context_retain(&context, device);
  // The driver and the runtime number their errors alike.
  if (status != 0)
    throw DeviceError("cannot start cuda:" + std::to_string(index) + ": " +
                      cudaGetErrorString(cudaError_t(status)));
  return last_opened = context;
}

CurrentContext::CurrentContext(void* context) : previous_(current_context()) {
  loaded_driver()->context_set_current(context);
}

CurrentContext::~CurrentContext() { loaded_driver()->context_set_current(previous_); }

void* some_context() {
  if (void* const own = current_context()) return own;
  if (!last_opened) GpuQueue::open(0);
  return last_opened;
}

std::vector<int> started_gpus() {
  const Driver* const driver = loaded_driver();
  std::vector<int> started;
  for (int index = 0, device = 0; driver && driver->device_get(&device, index) == 0; ++index) {
    unsigned flags = 0;
    int active = 0;
    if (driver->primary_context_get_state(device, &flags, &active) == 0 && active)
      started.push_back(index);
  }
  return started;
}

}  // namespace felzen
