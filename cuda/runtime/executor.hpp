#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <felzen/device.hpp>
#include <felzen/image.hpp>
#include <felzen/segmenter.hpp>

#include <felzen/memory.hpp>
#include "cuda/runtime/gpu.hpp"
#include "host/base/stopwatch.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen {

/// Where a stage runs: on CPU threads, or on a GPU's stream. Stages that use only this class and
/// `for_each` are written once for both. On a GPU every operation is queued until `wait`.
class Executor {
 public:
  explicit Executor(const Placement& placement);

  Device device() const { return device_; }
  bool on_gpu() const { return queue_ != nullptr; }
  /// Whether a functor may run on several threads at once.
  bool concurrent() const { return on_gpu() || pool_.threads() > 1; }
  int gpu_sharers() const { return gpu_sharers_; }
  void set_gpu_sharers(int sharers) { gpu_sharers_ = sharers; }
  Memory memory() const { return on_gpu() ? Memory::device : Memory::host; }
  /// Where this executor's stages keep their data.
  Space space() const { return on_gpu() ? Space::device : Space::host; }
  /// Where results land that the host reads after `wait`.
  Space result_space() const { return on_gpu() ? Space::pinned : Space::host; }
  ThreadPool& pool() { return pool_; }
  Stream stream() const { return stream_; }
  Stream own_stream() { return on_gpu() ? queue_->own_stream() : Stream{}; }

  /// Brackets one public call. Allocation and queued work happen inside it.
  class Call {
   public:
    Call(Executor& executor, Stream stream);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    Executor& executor_;
  };

  /// Names a stage for profilers and, when asked, times it.
  class Stage {
   public:
    Stage(Executor& executor, const char* name);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() noexcept(false);

   private:
    Executor& executor_;
    const char* name_;
    std::optional<Stopwatch> watch_;
  };

  void time_stages(bool enabled) { timing_ = enabled; }
  std::span<const StageTime> stage_times() const { return stage_times_; }

  void wait();
  /// Throws `InvalidInput` unless data in `memory` at `address` can be used or copied from here.
  void check_address(const void* address, Memory memory, const char* what);
  /// Whether the host alone can use that address, so that a GPU needs it staged.
  bool is_pageable(const void* address) { return on_gpu() && !queue_->reaches(address); }
  /// Between any two kinds of memory.
  template <class T>
  void copy(T* to, const T* from, std::size_t count) {
    copy_bytes(to, from, count * sizeof(T));
  }
  template <class T>
  void fill_bytes(T* to, int byte, std::size_t count) {
    fill(to, byte, count * sizeof(T));
  }
  /// Puts a host table into `buffer` without blocking. The table may change on return.
  template <class T>
  T* send(Buffer<T>& buffer, const std::vector<T>& table) {
    send(buffer.reserve(table.size()), table.data(), table.size() * sizeof(T));
    return buffer.data();
  }
  /// Copies to the host and waits.
  template <class T>
  std::vector<T> fetch(const T* from, std::size_t count) {
    std::vector<T> items(count);
    copy(items.data(), from, count);
    wait();
    return items;
  }
  template <class T>
  T fetch(const T* from) {
    T item{};
    copy(&item, from, 1);
    wait();
    return item;
  }
  /// Like `fetch` for a large array: a GPU's is copied into `room`, and the CPU's stays in place.
  template <class T>
  std::span<T> on_host(T* from, std::size_t count, Buffer<T>& room) {
    if (!on_gpu()) return {from, count};
    copy(room.reserve(count), from, count);
    wait();
    return {room.data(), count};
  }

 private:
  void copy_bytes(void* to, const void* from, std::size_t bytes);
  void fill(void* to, int byte, std::size_t bytes);
  void send(void* to, const void* from, std::size_t bytes);

  Device device_;
  int gpu_sharers_;
  ThreadPool pool_;
  std::unique_ptr<GpuQueue> queue_;
  Stream stream_;
  bool timing_ = false;
  std::vector<StageTime> stage_times_;
};

}  // namespace felzen
