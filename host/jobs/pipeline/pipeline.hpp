// The pipeline under both `video` and `batch`.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <chrono>
#include <future>
#include <memory>

#include "host/base/thread_pool.hpp"

namespace felzen::jobs {

template <class Item>
class Pipeline {
 public:
  /// `next` returns null at the end.
  template <class Next>
  explicit Pipeline(Next next)
      : chain_(tbb::filter_mode::serial_in_order, [next](tbb::flow_control& flow) {
          Handle item = next();
          if (!item) flow.stop();
          return item;
        }) {}

  /// A stage that takes one item at a time, in the source's order.
  template <class Step>
  Pipeline& in_order(Step step) {
    return add(tbb::filter_mode::serial_in_order, step);
  }
  template <class Step>
  Pipeline& in_parallel(Step step) {
    return add(tbb::filter_mode::parallel, step);
  }

  /// Holds at most `most_items` at once, which bounds all queues. The calling thread stays free
  /// for `tick`, where it draws the status line or the window.
  template <class Tick>
  void run(int threads, int most_items, std::chrono::milliseconds tick_period, Tick tick) {
    // Stages may wait for a device or for each other, so `threads` may exceed the cores.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    const tbb::global_control stacks(tbb::global_control::thread_stack_size, kThreadStackBytes);
    const tbb::filter<Handle, void> release(tbb::filter_mode::parallel, [](const Handle&) {});
    std::future<void> done = std::async(std::launch::async, [&] {
      tbb::task_arena(threads).execute(
          [&] { tbb::parallel_pipeline(most_items, chain_ & release); });
    });
    while (done.wait_for(tick_period) == std::future_status::timeout) tick();
    done.get();
  }

 private:
  using Handle = std::shared_ptr<Item>;

  template <class Step>
  Pipeline& add(tbb::filter_mode mode, Step step) {
    chain_ = chain_ & tbb::filter<Handle, Handle>(mode, [step](Handle item) {
               step(*item);
               return item;
             });
    return *this;
  }

  tbb::filter<void, Handle> chain_;
};

}  // namespace felzen::jobs
