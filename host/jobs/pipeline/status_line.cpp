#include "host/jobs/pipeline/status_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

namespace felzen::jobs {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

}  // namespace

StatusLine::StatusLine() : terminal_(isatty(STDERR_FILENO)) {}

StatusLine::~StatusLine() {
  if (terminal_) std::cerr << kClearLine;
}

void StatusLine::update(const std::string& text, double fraction) {
  const std::scoped_lock lock(mutex_);
  if (since_update_.ms() < (terminal_ ? 200 : 5000)) return;
  since_update_.lap();
  if (!terminal_) {
    std::cerr << text + '\n';
    return;
  }
  std::string line = text;
  if (constexpr std::size_t kBar = 24; fraction >= 0) {
    const std::size_t filled = std::min(kBar, std::size_t(fraction * kBar));
    line = '[' + std::string(filled, '#') + std::string(kBar - filled, '.') + "] " + text;
  }
  std::cerr << kClearLine + line.substr(0, terminal_width() - 1);
}

void StatusLine::say(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  std::cerr << (terminal_ ? kClearLine : "") + text + '\n';
}

}  // namespace felzen::jobs
