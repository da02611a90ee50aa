#pragma once

#include <memory>

#include "cuda/fh/engine.hpp"

namespace felzen {

/// The reference path: tiles merge what they can in parallel, and one sweep decides the rest.
std::unique_ptr<Engine> make_cpu_engine(Executor& executor);

}  // namespace felzen
