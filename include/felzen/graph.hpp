#pragma once

#include <cstdint>
#include <span>

#include <felzen/image.hpp>

namespace felzen {

struct WeightedEdge {
  std::int32_t a = 0;
  std::int32_t b = 0;
  float weight = 0;  ///< Finite and not negative, in the units of `k`.
};

/// An undirected graph that the caller owns. Equal weights are visited in list order.
/// Loops and parallel edges are allowed.
struct GraphView {
  int nodes = 0;
  std::span<const WeightedEdge> edges;
  Memory memory = Memory::host;
};

}  // namespace felzen
