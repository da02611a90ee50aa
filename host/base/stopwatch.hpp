#pragma once

#include <chrono>
#include <utility>

namespace felzen {

class Stopwatch {
 public:
  double ms() const { return since(start_); }
  /// The time so far, after which it starts again.
  double lap() { return since(std::exchange(start_, Clock::now())); }

 private:
  using Clock = std::chrono::steady_clock;
  static double since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  }

  Clock::time_point start_ = Clock::now();
};

}  // namespace felzen
