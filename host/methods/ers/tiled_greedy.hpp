// The greedy choices on the CPU, by tiles that stay in cache.
#pragma once

#include "cuda/methods/ers/graph.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen::ers {

/// Each tile makes the choices that do not depend on what lies outside it, and larger tiles then
/// take up the rest. All memory is the host's.
void choose_by_tiles(const Graph& graph, u32 segments, ThreadPool& pool, int first_side);
/// With the tiles that suit the image.
void choose_by_tiles(const Graph& graph, u32 segments, ThreadPool& pool);

}  // namespace felzen::ers
