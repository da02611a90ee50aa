#include "tests/emulator/device_code.hpp"

#include <ucontext.h>

#include <algorithm>
#include <barrier>
#include <cstdlib>
#include <deque>
#include <memory>
#include <numeric>
#include <print>
#include <random>
#include <thread>
#include <vector>

namespace emulator {
namespace {

constexpr unsigned kLanes = 32;
constexpr unsigned kMostThreads = 1024;
constexpr std::size_t kStackBytes = (std::size_t{32} << 10) + 64;  // Staggered across cache sets.

[[noreturn]] void fail(const char* message) {
  std::println(stderr, "emulator: {}", message);
  std::abort();
}

struct Context {
  void* registers[5];
};

// swapcontext makes a system call per switch, which would be most of the tests' time.
[[gnu::noinline, gnu::no_sanitize_address]] void resume(Context& context) {
  __builtin_longjmp(context.registers, 1);
}

[[gnu::noinline, gnu::no_sanitize_address]] void switch_context(Context& from, Context& to) {
  if (__builtin_setjmp(from.registers) == 0) resume(to);
}

class Block;
thread_local Block* current_block = nullptr;

/// The fibers of one block. They are kept from launch to launch.
class Block {
 public:
  void run(unsigned threads, const std::function<void()>& kernel, std::barrier<>* grid) {
    current_block = this;
    kernel_ = &kernel;
    for (; started_ < threads; ++started_) start_fiber(started_);
    std::vector<unsigned> warps(felzen::divide_up(threads, kLanes));
    std::ranges::iota(warps, 0);
    for (Wait reached = Wait::none; reached != Wait::done;) {
      std::fill_n(waits_, threads, Wait::none);
      std::ranges::shuffle(warps, random_);
      for (const unsigned warp : warps)
        run_warp(warp * kLanes, std::min(kLanes, threads - warp * kLanes));
      reached = waits_[0];
      if (std::count(waits_, waits_ + threads, reached) != threads)
        fail("the threads of a block wait at different barriers");
      if (reached == Wait::grid && !grid) fail("a grid barrier needs a cooperative launch");
      if (reached == Wait::grid) grid->arrive_and_wait();
    }
  }

  void suspend(Wait barrier) {
    waits_[threadIdx.x] = barrier;
    switch_context(fibers_[threadIdx.x], scheduler_);
  }

  const unsigned* exchange(unsigned value) {
    offered_[threadIdx.x % kLanes] = value;
    suspend(Wait::warp);
    return exchanged_;
  }

 private:
  [[gnu::no_sanitize_address, gnu::noinline]] void start_fiber(unsigned thread) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks_.get() + thread * kStackBytes, 0, kStackBytes};
    makecontext(
        &context,
        [] {
          for (Block& block = *current_block;; (*block.kernel_)()) block.suspend(Wait::done);
        },
        0);
    threadIdx.x = thread;
    if (__builtin_setjmp(scheduler_.registers) == 0) setcontext(&context);
  }

  void run_warp(unsigned first, unsigned lanes) {
    for (;;) {
      const unsigned flip = random_() % kLanes;
      for (unsigned i = 0; i < kLanes; ++i) {
        if ((i ^ flip) >= lanes) continue;
        threadIdx.x = first + (i ^ flip);
        switch_context(scheduler_, fibers_[threadIdx.x]);
      }
      const auto exchanging = std::count(waits_ + first, waits_ + first + lanes, Wait::warp);
      if (exchanging == 0) return;
      if (exchanging != kLanes) fail("not every lane takes part in a warp collective");
      std::copy_n(offered_, kLanes, exchanged_);
    }
  }

  const std::function<void()>* kernel_ = nullptr;
  Context scheduler_{};
  Context fibers_[kMostThreads] = {};
  Wait waits_[kMostThreads] = {};
  unsigned offered_[kLanes] = {};
  unsigned exchanged_[kLanes] = {};
  unsigned started_ = 0;
  std::minstd_rand random_;
  std::unique_ptr<char[]> stacks_ =
      std::make_unique_for_overwrite<char[]>(kMostThreads * kStackBytes);
};

}  // namespace

void wait_for(Wait barrier) { current_block->suspend(barrier); }

const unsigned* exchange(unsigned mask, unsigned value) {
  if (mask != ~0u) fail("only collectives of whole warps are emulated");
  return current_block->exchange(value);
}

namespace {

/// A host thread with a block's fibers, which must not move between threads: the compiler may
/// keep the address of a thread-local variable across a switch.
class Multiprocessor {
 public:
  void start(std::function<void(Block&)> work) {
    work_ = std::move(work);
    turn_.arrive_and_wait();
  }
  void finish() { turn_.arrive_and_wait(); }

 private:
  void serve() {
    const auto block = std::make_unique<Block>();
    for (;; turn_.arrive_and_wait()) {
      turn_.arrive_and_wait();
      work_(*block);
    }
  }

  std::function<void(Block&)> work_;
  std::barrier<> turn_{2};
  std::thread thread_{&Multiprocessor::serve, this};
};

}  // namespace

// The runtime runs one kernel at a time, so launches can share the multiprocessors.
void run_grid(unsigned blocks, unsigned threads, bool cooperative,
              const std::function<void()>& kernel) {
  static auto& pool = *new std::deque<Multiprocessor>;  // Its threads live as long as the process.
  const unsigned in_use = cooperative ? blocks : 1;
  while (pool.size() < in_use) pool.emplace_back();
  std::barrier<> grid(in_use);
  for (unsigned first = 0; first < in_use; ++first) {
    pool[first].start([&, first](Block& block) {
      gridDim.x = blocks;
      blockDim.x = threads;
      for (unsigned i = first; i < blocks; i += in_use) {
        blockIdx.x = blocks - 1 - i;
        block.run(threads, kernel, cooperative ? &grid : nullptr);
      }
    });
  }
  for (unsigned i = 0; i < in_use; ++i) pool[i].finish();
}

}  // namespace emulator
