#pragma once

#include "host/methods/ers/graph.hpp"

namespace felzen::ers {

/// Chooses the edge of greatest gain until `segments` regions are left, and gives each pixel its
/// region's root, or `kMaskedLabel`. All memory is the host's.
void choose_serially(const Graph& graph, u32 segments, i32* roots);

}  // namespace felzen::ers
