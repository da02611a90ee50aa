#pragma once

#include "cuda/fh/flood/graph.hpp"
#include "cuda/fh/flood/state.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// Where a graph's labels go, in device memory. Image i uses entry `i * stride` of both tables.
struct LabelOutputs {
  i32* const* labels;
  i32* counts;
  u32 stride;
  i32 start_label;
};

/// Numbers each image's components by first appearance, on the GPU, after the size pass.
void enqueue_numbering(Executor& executor, const flood::Graph& graph, const flood::State& state,
                       const LabelOutputs& outputs);

}  // namespace felzen
