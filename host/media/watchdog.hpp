#pragma once

#include <atomic>
#include <chrono>

#include "host/media/ffmpeg.hpp"

namespace felzen::media {

/// Ends a wait for input when the job stops, or when nothing has come for too long.
class Watchdog {
 public:
  explicit Watchdog(const std::atomic<bool>& stop) : stop_(stop) {}

  /// 0 waits for ever.
  void set_limit(double seconds) { limit_ = seconds; }
  double limit() const { return limit_; }
  /// Bytes that arrive there count as a sign of life.
  void watch(const AVIOContext* bytes) { bytes_ = bytes; }
  /// A new wait begins.
  void restart() { since_ = Clock::now(); }
  bool expired() const { return expired_; }

  bool gives_up() {
    if (bytes_ && bytes_->pos != position_) {
      position_ = bytes_->pos;
      restart();
    }
    if (limit_ > 0 && std::chrono::duration<double>(Clock::now() - since_).count() > limit_)
      expired_ = true;
    return stop_ || expired_;
  }

  AVIOInterruptCB callback() {
    return {[](void* self) -> int { return static_cast<Watchdog*>(self)->gives_up(); }, this};
  }

 private:
  using Clock = std::chrono::steady_clock;

  const std::atomic<bool>& stop_;
  double limit_ = 0;
  const AVIOContext* bytes_ = nullptr;
  std::int64_t position_ = 0;
  Clock::time_point since_ = Clock::now();
  bool expired_ = false;
};

}  // namespace felzen::media
