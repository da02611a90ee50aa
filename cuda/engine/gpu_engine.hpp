#pragma once

#include <memory>

#include "cuda/engine/engine.hpp"
#include "cuda/flood/state.hpp"

namespace felzen {

/// Flooding on the executor's GPU. A job is queued whole, with no wait for the device.
std::unique_ptr<Engine> make_gpu_engine(Executor& executor, const flood::Schedule& schedule = {});

}  // namespace felzen
