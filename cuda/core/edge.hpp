// Edges, and the total order in which the sequential algorithm visits them.
#pragma once

#include <felzen/graph.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

/// A pixel owns the edges to its right, down, down-right and up-right, in that order.
/// 4-connectivity keeps the first two.
inline constexpr int kDirections = 4;
FELZEN_HD constexpr int step_x(int direction) { return direction != 1; }
FELZEN_HD constexpr int step_y(int direction) { return direction == 3 ? -1 : direction != 0; }
FELZEN_HD constexpr u32 grid_edge_id(u32 pixel, int direction) {
  return pixel * kDirections + direction;
}

/// Weights are not negative, so their bits order as they do. NaN marks an edge that is absent,
/// and orders last.
inline constexpr u32 kAbsentWeight = 0x7fffffff;
FELZEN_HD u32 weight_bits(float weight) {
  return weight == weight ? bit_cast<u32>(weight) & kAbsentWeight : kAbsentWeight;
}

/// Weight bits above the edge id.
using EdgeKey = u64;
inline constexpr EdgeKey kNoKey = ~EdgeKey{0};
FELZEN_HD constexpr EdgeKey make_key(u32 weight, u32 id) { return EdgeKey{weight} << 32 | id; }
FELZEN_HD constexpr u32 key_bits(EdgeKey key) { return u32(key >> 32); }
FELZEN_HD constexpr u32 key_id(EdgeKey key) { return u32(key); }
FELZEN_HD float key_weight(EdgeKey key) { return bit_cast<float>(key_bits(key)); }

struct alignas(16) Edge {
  u32 a;
  u32 b;
  EdgeKey key;
};

FELZEN_HD bool is_valid(WeightedEdge edge, u32 nodes) {
  constexpr u32 kInfinity = 0x7f800000;
  return u32(edge.a) < nodes && u32(edge.b) < nodes && edge.weight >= 0 &&
         weight_bits(edge.weight) < kInfinity;
}

FELZEN_HD Edge keyed(WeightedEdge edge, u32 id) {
  return {u32(edge.a), u32(edge.b), make_key(weight_bits(edge.weight), id)};
}

/// The same value for (a, b) and (b, a).
FELZEN_HD constexpr u64 unordered_pair(u32 a, u32 b) {
  return u64{lesser(a, b)} << 32 | greater(a, b);
}

}  // namespace felzen
