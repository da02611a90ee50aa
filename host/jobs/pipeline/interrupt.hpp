#pragma once

#include <atomic>

namespace felzen::jobs {

/// From the first call on, Ctrl-C or SIGTERM sets this flag, so that a job can finish the work in
/// hand. The same signal again ends the process at once.
std::atomic<bool>& interrupt_flag();

}  // namespace felzen::jobs
