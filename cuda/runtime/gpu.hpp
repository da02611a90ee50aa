// The CUDA runtime as the rest of felzen sees it. gpu.cu implements it; no_gpu.cpp stands in for
// it in a build without CUDA.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <felzen/device.hpp>

namespace felzen {

/// Allocates on the current GPU, or page-locked on the host. Throws `OutOfMemory`.
void* allocate_for_gpu(std::size_t bytes, bool pinned);
void free_for_gpu(void* memory, bool pinned) noexcept;

/// The GPUs on which this process, by whichever library, has a context. Asking does not start CUDA.
std::vector<int> started_gpus();

/// One client's ordered work on one GPU.
class GpuQueue {
 public:
  /// Throws `DeviceError` when there is no such GPU, or this build cannot run on it.
  static std::unique_ptr<GpuQueue> open(int index);
  virtual ~GpuQueue() = default;

  /// Makes the GPU current and orders `stream` after this queue's earlier work, which may still
  /// be using the client's buffers on another stream.
  virtual void begin(Stream stream) = 0;
  /// Marks the end of the work, and gives the thread back its current GPU, or none if it had none.
  virtual void end() noexcept = 0;
  /// Blocks until all work so far is done.
  virtual void wait() = 0;
  /// A stream of this queue's own, for clients that were given none.
  virtual Stream own_stream() = 0;

  /// Whether kernels on this GPU may read the address. A wrong one would end the CUDA context.
  virtual bool reaches(const void* address) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Copies a host table without blocking. `from` may be reused on return.
  virtual void send(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, int byte, std::size_t bytes) = 0;
};

/// Names a stage in NVIDIA's profilers.
void push_profiler_range(const char* name);
void pop_profiler_range();

}  // namespace felzen
