#pragma once

#include <memory>

#include "cuda/fh/engine.hpp"
#include "cuda/fh/flood/state.hpp"
#include "cuda/fh/flood/team.hpp"

namespace felzen {

/// Flooding on the executor's GPU. `profile` is null, or in that GPU's memory.
std::unique_ptr<Engine> make_gpu_engine(Executor& executor, const flood::Schedule& schedule = {},
                                        flood::PhaseProfile* profile = nullptr);

}  // namespace felzen
