#pragma once

#include <span>

#include "cuda/core/blur.hpp"
#include "cuda/fh/flood/graph.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// Fills `graph.weights` on the GPU. `sources` and `grids` are the host's copies of the tables
/// `calibrated` and `graph.grids`. `scratch` holds two floats per pixel.
void enqueue_weights(Stream stream, std::span<const Source> sources, const Source* calibrated,
                     std::span<const flood::Grid> grids, const flood::Graph& graph,
                     const Blur& blur, float* scratch);

}  // namespace felzen
