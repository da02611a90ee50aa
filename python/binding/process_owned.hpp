#pragma once

#include <unistd.h>

#include <memory>

namespace felzen::python {

/// A forked child inherits neither threads nor a CUDA context, so it leaves its copy alone.
struct DeleteUnlessForked {
  pid_t owner = getpid();

  bool forked() const { return owner != getpid(); }

  template <class T>
  void operator()(T* object) const {
    if (!forked()) delete object;
  }
};

template <class T>
using ProcessOwned = std::unique_ptr<T, DeleteUnlessForked>;

template <class T, class... Arguments>
ProcessOwned<T> make_process_owned(const Arguments&... arguments) {
  return ProcessOwned<T>(new T(arguments...));
}

}  // namespace felzen::python
