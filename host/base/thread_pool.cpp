#include "host/base/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

#include <felzen/device.hpp>

#include "host/base/stopwatch.hpp"

namespace felzen {

int available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return int(std::thread::hardware_concurrency());  // More cores than a cpu_set_t holds.
}

class ThreadPool::Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() {
    {
      const std::scoped_lock lock(mutex_);
      dismissed_ = true;
    }
    wake_.notify_all();
    for (const Worker& worker : workers_) pthread_join(worker.thread, nullptr);
  }

  void run(int threads, std::size_t count, const void* task, Invoke invoke) {
    hire(std::min<std::size_t>(threads, count) - 1);
    std::unique_lock lock(mutex_);
    count_ = count;
    task_ = task;
    invoke_ = invoke;
    next_ = 0;
    wake_.notify_all();
    take_tasks(lock, 0);
    // Workers that never woke are not waited for, so a busy machine does not stall the caller.
    linger(lock, [&] { return working_ == 0; });
    idle_.wait(lock, [&] { return working_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  struct Worker {
    Crew* crew;
    int number;
    pthread_t thread{};
  };

  // A std::thread would reserve a stack of 8 MiB and a malloc arena of 64 MiB. Where the system
  // allows no further thread, those that exist do the work.
  void hire(std::size_t wanted) {
    const auto start = [](void* worker) -> void* {
      static_cast<Worker*>(worker)->crew->serve(static_cast<Worker*>(worker)->number);
      return nullptr;
    };
    while (workers_.size() < wanted) {
      Worker& worker = workers_.emplace_back(Worker{this, int(workers_.size()) + 1});
      pthread_attr_t attributes;
      pthread_attr_init(&attributes);
      pthread_attr_setstacksize(&attributes, kThreadStackBytes);
      const int error = pthread_create(&worker.thread, &attributes, start, &worker);
      pthread_attr_destroy(&attributes);
      if (error == 0) continue;
      workers_.pop_back();
      return;
    }
  }

  // Waking a thread takes longer than many steps do, so one stays awake for a moment.
  template <class Ready>
  static void linger(std::unique_lock<std::mutex>& lock, Ready ready) {
    constexpr double kLongestMs = 0.3;
    lock.unlock();
    for (const Stopwatch watch; !ready() && watch.ms() < kLongestMs;) std::this_thread::yield();
    while (!lock.try_lock()) std::this_thread::yield();
  }

  void serve(int worker) {
    std::unique_lock lock(mutex_);
    const auto has_work = [&] { return next_ < count_; };
    while (true) {
      wake_.wait(lock, [&] { return dismissed_ || has_work(); });
      if (dismissed_) return;
      take_tasks(lock, worker);
      linger(lock, has_work);
    }
  }

  void take_tasks(std::unique_lock<std::mutex>& lock, int worker) {
    ++working_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (std::size_t i = next_++; i < count_; i = next_++) invoke_(task_, i, worker);
    } catch (...) {
      failure = std::current_exception();
      next_ = count_.load();
    }
    lock.lock();
    if (failure) failure_ = failure;
    if (--working_ == 0) idle_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> count_ = 0;
  const void* task_ = nullptr;
  Invoke invoke_ = nullptr;
  std::atomic<int> working_ = 0;
  std::exception_ptr failure_;
  bool dismissed_ = false;
  std::deque<Worker> workers_;
};

ThreadPool::ThreadPool(int threads) : threads_(threads) {}

ThreadPool::~ThreadPool() { abandon_crew_after_fork(); }

// A forked child has the crew's memory but not its threads, so it can neither use nor join them.
void ThreadPool::abandon_crew_after_fork() {
  if (crew_ && owner_ != getpid()) std::ignore = crew_.release();
}

void ThreadPool::share(std::size_t count, const void* task, Invoke invoke) {
  abandon_crew_after_fork();
  if (!crew_) {
    crew_ = std::make_unique<Crew>();
    owner_ = getpid();
  }
  crew_->run(threads_, count, task, invoke);
}

}  // namespace felzen
