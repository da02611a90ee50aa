#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace felzen {

struct Device {
  /// `automatic` is the first GPU, or the CPU where there is none.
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

/// The visible GPUs that felzen can run on. Empty without a driver, or in a build without CUDA.
std::vector<GpuInfo> list_gpus();
bool built_with_cuda();
int available_cores();
std::string_view version();

}  // namespace felzen
