// Checked CUDA calls and kernel launches.
#pragma once

#include <cuda_runtime.h>

#include <source_location>
#include <string>

#include <felzen/device.hpp>
#include <felzen/error.hpp>

namespace felzen {

inline void check(cudaError_t status,
                  std::source_location where = std::source_location::current()) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next, innocent call would report it again.
  const std::string file = where.file_name();
  throw DeviceError(std::string("CUDA: ") + cudaGetErrorString(status) + " (" +
                    cudaGetErrorName(status) + ", " + file.substr(file.rfind('/') + 1) + ":" +
                    std::to_string(where.line()) + ")");
}

inline cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream.handle); }

struct LaunchShape {
  unsigned blocks;
  unsigned threads;
  bool cooperative = false;  ///< All blocks run at once, so that they can meet at barriers.
};

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), LaunchShape shape, Stream stream,
            const Arguments&... arguments) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(shape.blocks);
  config.blockDim = dim3(shape.threads);
  config.stream = native(stream);
  config.attrs = &cooperative;
  config.numAttrs = shape.cooperative ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

}  // namespace felzen
