#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace felzen {

/// Base of everything that felzen throws. The object that threw stays usable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option, view or sample value that felzen cannot work with.
class InvalidInput : public Error {
 public:
  using Error::Error;
};

/// A missing GPU, or a failed CUDA call.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// Too little memory for the job, on the GPU or the host.
class OutOfMemory : public Error {
 public:
  OutOfMemory(const std::string& message, std::size_t bytes_needed)
      : Error(message), bytes_needed_(bytes_needed) {}

  std::size_t bytes_needed() const { return bytes_needed_; }

 private:
  std::size_t bytes_needed_;
};

}  // namespace felzen
