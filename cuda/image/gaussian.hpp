#pragma once

#include <felzen/options.hpp>

#include <vector>

#include "cuda/core/blur.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// Keeps the taps of the last sigma asked for in an executor's memory.
class Gaussian {
 public:
  explicit Gaussian(Executor& executor) : executor_(executor), resident_(executor.space()) {}
  Blur prepare(float sigma, Convention convention);

 private:
  Executor& executor_;
  std::vector<float> taps_;
  Buffer<float> resident_;
  float sigma_ = -1;
  Convention convention_ = Convention::original;
};

}  // namespace felzen
