#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "host/base/numbers.hpp"

namespace felzen {

/// Of each thread that works on pixels. Stacks count against a limit such as `ulimit -v`.
inline constexpr std::size_t kThreadStackBytes = std::size_t{1} << 20;

/// Runs numbered tasks on the caller and on threads that start at first need.
///
/// The core has its own pool so that it builds with a bare compiler, allocates nothing per call,
/// and works in a forked child, where OpenMP's and oneTBB's do not.
class ThreadPool {
 public:
  explicit ThreadPool(int threads = 1);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int threads() const { return threads_; }

  /// Calls `task(index, worker)` for each index, with `worker < threads()`, and waits for all.
  /// Rethrows a task's exception.
  template <class Task>
  void run(std::size_t count, const Task& task) {
    if (threads_ == 1 || count <= 1) {
      for (std::size_t i = 0; i < count; ++i) task(i, 0);
      return;
    }
    share(count, &task, [](const void* erased, std::size_t index, int worker) {
      (*static_cast<const Task*>(erased))(index, worker);
    });
  }

 private:
  using Invoke = void (*)(const void* task, std::size_t index, int worker);
  class Crew;

  void share(std::size_t count, const void* task, Invoke invoke);
  void abandon_crew_after_fork();

  int threads_;
  pid_t owner_ = 0;
  std::unique_ptr<Crew> crew_;
};

/// Calls `task(begin, end)` on ranges that are each worth a thread's while. `cost` is the work per
/// index in pixels.
template <class Task>
void for_each_range(ThreadPool& pool, std::size_t count, std::size_t cost, const Task& task) {
  constexpr std::size_t kPixelsPerTask = std::size_t{1} << 16;
  const std::size_t grain = divide_up(kPixelsPerTask, cost);
  pool.run(divide_up(count, grain), [&](std::size_t range, int /*worker*/) {
    task(range * grain, std::min(count, (range + 1) * grain));
  });
}

}  // namespace felzen
