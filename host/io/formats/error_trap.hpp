#pragma once

#include <felzen/error.hpp>

#include <csetjmp>
#include <cstdio>
#include <string>

namespace felzen::io {

/// Turns the error callback of a C library, which must not return, into an exception.
class ErrorTrap {
 public:
  /// The jump skips destructors, so `calls` must create no object that has one.
  template <class Calls>
  void run(const Calls& calls) {
    if (setjmp(jump_) != 0) throw Error(message_);  // NOLINT(modernize-avoid-setjmp-longjmp)
    calls();
  }

  [[noreturn]] void fail(const char* cause, const char* detail = "") {
    std::snprintf(message_, sizeof message_, "%s%s", cause, detail);
    std::longjmp(jump_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

 private:
  std::jmp_buf jump_{};
  char message_[256]{};
};

}  // namespace felzen::io
