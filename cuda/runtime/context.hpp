// Which GPU a thread's CUDA calls go to.
#pragma once

namespace felzen {

/// The context that the CUDA runtime uses for a GPU, which this starts. Throws `DeviceError`.
void* primary_context(int index);

/// Makes a context current, then gives the thread back the one that it had, or none.
///
/// `cudaSetDevice` cannot do that: it has no way to select no GPU, and selecting GPU 0 instead
/// would take hundreds of megabytes on what may be somebody else's device.
class CurrentContext {
 public:
  explicit CurrentContext(void* context);
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext();

 private:
  void* previous_;
};

/// The thread's own context or, where it has none, the one that felzen opened last.
void* some_context();

}  // namespace felzen
