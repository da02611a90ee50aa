#include <algorithm>
#include <atomic>

#include <felzen/device.hpp>
#include <felzen/error.hpp>

#include "cuda/runtime/gpu.hpp"

namespace felzen {
namespace {

// The CPU's times are measured. The GPU's are estimates.
constexpr double kSerialMsPerPixel = 5e-6;
constexpr double kParallelMsPerPixel = 37e-6;
constexpr double kGpuStartMs = 400;
constexpr double kGpuLeastMs = 1;

// Without this, a loop over images that are each too small would never start a GPU.
std::atomic<double> ms_that_a_gpu_would_have_saved = 0;

bool works(int gpu) {
  try {
    GpuQueue::open(gpu);
    return true;
  } catch (const DeviceError&) {
    return false;
  }
}

}  // namespace

std::vector<Device> choose_devices(const Placement& placement, const Workload& workload,
                                   std::size_t most) {
  if (placement.device.kind != Device::Kind::automatic) return {placement.device};
  const double cpu_ms = workload.pixels * workload.relative_cost *
                        (kSerialMsPerPixel + kParallelMsPerPixel / placement.cpu_threads());
  if (cpu_ms < kGpuLeastMs) return {Device::cpu()};
  std::vector<Device> devices;
  const auto consider = [&](int gpu) {
    if (devices.size() < most && !std::ranges::count(devices, Device::cuda(gpu)) && works(gpu))
      devices.push_back(Device::cuda(gpu));
  };
  std::ranges::for_each(started_gpus(), consider);
  const double saved_ms = devices.empty() ? ms_that_a_gpu_would_have_saved += cpu_ms : cpu_ms;
  // Even listing the GPUs starts CUDA.
  if (devices.size() < most && saved_ms >= kGpuStartMs)
    std::ranges::for_each(list_gpus(), consider, &GpuInfo::index);
  if (devices.empty()) devices.push_back(Device::cpu());
  return devices;
}

}  // namespace felzen
