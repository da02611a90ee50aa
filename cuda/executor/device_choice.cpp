#include <algorithm>
#include <atomic>

#include <felzen/device.hpp>
#include <felzen/error.hpp>

#include "cuda/executor/gpu.hpp"

namespace felzen {
namespace {

// The CPU's times are measured. The GPU's are estimates.
constexpr double kSerialMsPerPixel = 5e-6;
constexpr double kParallelMsPerPixel = 37e-6;
constexpr double kGpuStartMs = 400;
constexpr double kGpuLeastMs = 1;
constexpr int kMostGpus = 64;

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

std::vector<int> gpus_worth_using(double cpu_ms) {
  std::vector<int> gpus;
  if (cpu_ms < kGpuLeastMs) return gpus;
  for (int index = 0; index < kMostGpus; ++index)
    if (gpu_has_started(index)) gpus.push_back(index);
  // Even listing the GPUs starts CUDA.
  const double saved = gpus.empty() ? ms_that_a_gpu_would_have_saved += cpu_ms : cpu_ms;
  if (saved < kGpuStartMs) return gpus;
  for (const GpuInfo& gpu : list_gpus())
    if (!std::ranges::count(gpus, gpu.index)) gpus.push_back(gpu.index);
  return gpus;
}

}  // namespace

std::vector<Device> choose_devices(const Placement& placement, const Workload& workload,
                                   std::size_t most) {
  if (placement.device.kind != Device::Kind::automatic) return {placement.device};
  const double cpu_ms = workload.pixels * workload.relative_cost *
                        (kSerialMsPerPixel + kParallelMsPerPixel / placement.cpu_threads());
  std::vector<Device> devices;
  for (const int gpu : gpus_worth_using(cpu_ms))
    if (devices.size() < most && works(gpu)) devices.push_back(Device::cuda(gpu));
  if (devices.empty()) devices.push_back(Device::cpu());
  return devices;
}

}  // namespace felzen
