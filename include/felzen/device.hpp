#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace felzen {

struct Device {
  /// `choose_devices` says what `automatic` means.
  enum class Kind { automatic, cpu, cuda };
  Kind kind = Kind::automatic;
  int index = 0;

  static constexpr Device cpu() { return {Kind::cpu}; }
  static constexpr Device cuda(int index = 0) { return {Kind::cuda, index}; }
  /// Reads "auto", "cpu", "cuda" or "cuda:N".
  static Device parse(std::string_view name);
  std::string name() const;
  bool operator==(const Device&) const = default;
};

/// Where work runs. It never changes a result.
struct Placement {
  Device device{};
  int threads = 0;  ///< CPU threads; 0 takes every core that the process may use.
  /// How many segmenters run on the GPU at once. Each takes that fraction of it, which raises
  /// the frame rate and the latency.
  int gpu_sharers = 1;

  /// `threads`, or for 0 the number of cores.
  int cpu_threads() const;
};

/// A `cudaStream_t`. The default is CUDA's legacy default stream. Unused on the CPU.
struct Stream {
  void* handle = nullptr;
};

struct GpuInfo {
  int index = 0;
  std::string name;
  int compute_capability = 0;  ///< 90 for sm_90.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
};

/// How much there is to do.
struct Workload {
  /// In all. The default suits a stream, or a segmenter that will see many images.
  double pixels = std::numeric_limits<double>::infinity();
  double relative_cost = 1;  ///< The method's, from `method_info`.
};

/// Where a job runs: on the placement's device, unless that is `automatic`. Then it is on the first
/// `most` GPUs that work, if they should finish sooner than the CPU, and else on the CPU. GPUs that
/// the process has started come first. Another must also make up for starting, over this job and
/// those that stayed on the CPU before it.
std::vector<Device> choose_devices(const Placement& placement, const Workload& workload = {},
                                   std::size_t most = 1);

/// The visible GPUs that are recent enough for this build. Empty without a driver, or in a build
/// without CUDA.
std::vector<GpuInfo> list_gpus();
bool built_with_cuda();
int available_cores();
std::string_view version();

}  // namespace felzen
