#pragma once

#include <atomic>

namespace felzen::jobs {

/// From the first call on, Ctrl-C, SIGTERM or SIGHUP sets this flag, so that a job can finish the
/// work in hand. Ctrl-C or SIGTERM a second time ends the process at once.
std::atomic<bool>& interrupt_flag();

/// Whether such a signal has come. A job may also set the flag itself.
bool was_signalled();

}  // namespace felzen::jobs
