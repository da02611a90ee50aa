#include "cuda/runtime/executor.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <string_view>

#include <felzen/error.hpp>

namespace felzen {

Executor::Executor(const Placement& placement)
    : device_(choose_devices(placement).front()),
      gpu_sharers_(placement.gpu_sharers),
      pool_(placement.cpu_threads()) {
  if (placement.threads < 0) throw InvalidInput("threads must not be negative");
  if (placement.gpu_sharers < 1) throw InvalidInput("gpu_sharers must be at least 1");
  if (device_.kind == Device::Kind::cuda) queue_ = GpuQueue::open(device_.index);
}

Executor::Call::Call(Executor& executor, Stream stream) : executor_(executor) {
  if (executor.queue_) executor.queue_->begin(stream);
  executor.stream_ = stream;
  executor.stage_times_.clear();
}

Executor::Call::~Call() {
  if (executor_.queue_) executor_.queue_->end();
}

Executor::Stage::Stage(Executor& executor, const char* name) : executor_(executor), name_(name) {
  if (executor.timing_) {
    executor.wait();
    watch_.emplace();
  }
  push_profiler_range(name);
}

Executor::Stage::~Stage() noexcept(false) {
  pop_profiler_range();
  if (!watch_ || std::uncaught_exceptions()) return;
  executor_.wait();
  const double spent = watch_->ms();
  auto& times = executor_.stage_times_;
  const auto same = std::ranges::find(times, std::string_view(name_), &StageTime::name);
  if (same == times.end())
    times.push_back({name_, spent});
  else
    same->ms += spent;
}

void Executor::wait() {
  if (queue_) queue_->wait();
}

void Executor::check_address(const void* address, Memory memory, const char* what) {
  if (!address) throw InvalidInput(std::string(what) + ": the pointer is null");
  if (memory == Memory::host) return;
  if (!queue_) throw InvalidInput(std::string(what) + ": in GPU memory, but the device is the CPU");
  if (!queue_->reaches(address))
    throw InvalidInput(std::string(what) + ": not in the memory of " + device_.name());
}

void Executor::copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (queue_)
    queue_->copy(to, from, bytes);
  else
    std::memcpy(to, from, bytes);
}

void Executor::fill(void* to, int byte, std::size_t bytes) {
  if (bytes == 0) return;
  if (queue_)
    queue_->fill(to, byte, bytes);
  else
    std::memset(to, byte, bytes);
}

void Executor::send(void* to, const void* from, std::size_t bytes) {
  if (queue_)
    queue_->send(to, from, bytes);
  else
    copy_bytes(to, from, bytes);
}

}  // namespace felzen
