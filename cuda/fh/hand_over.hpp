#pragma once

#include "cuda/fh/flood/graph.hpp"
#include "cuda/fh/flood/state.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// The hybrid finish of a pass that has stalled: Thrust sorts the edges that flooding left, and the
/// host visits them in order, as the sequential algorithm does. Waits.
template <class Rule>
void hand_over(Executor& executor, const flood::Graph& graph, const flood::State& state, Rule rule);

}  // namespace felzen
