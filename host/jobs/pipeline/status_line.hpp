#pragma once

#include <mutex>
#include <string>

#include "host/base/stopwatch.hpp"

namespace felzen::jobs {

/// Progress on standard error: one line that is redrawn on a terminal, and elsewhere a plain line
/// every few seconds.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  /// A `fraction` from 0 to 1 adds a bar on a terminal.
  void update(const std::string& text, double fraction = -1);
  /// Prints a line that stays. Any thread may call it.
  void say(const std::string& text);

 private:
  const bool terminal_;
  std::mutex mutex_;
  Stopwatch since_update_;
};

}  // namespace felzen::jobs
