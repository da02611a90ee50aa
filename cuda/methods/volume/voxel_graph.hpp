// FH's front end for volumes: the blur and the edges, which the graph engine then takes.
#pragma once

#include <felzen/graph.hpp>

#include "cuda/methods/volume/grid.hpp"

namespace felzen::volume {

/// Along x, y and z in turn. It overwrites the levels, and the result is in those or in `room`.
/// Waits.
Voxels blurred(Executor& executor, Voxels voxels, const Options& options, Buffer<float>& room);

/// `directions` for each voxel: 3 or 13. One that is absent joins the voxel to itself.
std::span<Edge> weigh_edges(Executor& executor, const Voxels& voxels, int directions,
                            Buffer<Edge>& room);

/// Gives masked voxels their label.
void hide_masked(Executor& executor, const Source* source, u32 voxels, i32* labels);

}  // namespace felzen::volume
