#include "host/jobs/pipeline/interrupt.hpp"

#include <csignal>

namespace felzen::jobs {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<bool> signalled = false;

}  // namespace

std::atomic<bool>& interrupt_flag() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = signalled = true; };
  action.sa_flags = SA_RESTART;
  // A closing terminal may send SIGHUP twice, and under nohup it must stay ignored.
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  action.sa_flags |= int(SA_RESETHAND);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return interrupted;
}

bool was_signalled() { return signalled; }

}  // namespace felzen::jobs
