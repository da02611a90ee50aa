#include "host/jobs/pipeline/interrupt.hpp"

#include <csignal>

namespace felzen::jobs {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

std::atomic<bool>& interrupt_flag() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = int(SA_RESETHAND) | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return interrupted;
}

}  // namespace felzen::jobs
