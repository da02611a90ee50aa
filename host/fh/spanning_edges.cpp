#include "host/fh/spanning_edges.hpp"

#include <algorithm>

#include "host/base/radix_sort.hpp"
#include "host/base/vectorised.hpp"
#include "host/fh/square.hpp"

namespace felzen {
namespace {

// For an edge uv and the other corners p and q: is some path from u to v lighter throughout?
template <Side kUv, Side kUp, Side kPv, Side kUq, Side kQv, Side kPq>
int bypassed(const Square& square) {
  const bool up = square.lighter<kUv, kUp>();
  const bool pv = square.lighter<kUv, kPv>();
  const bool uq = square.lighter<kUv, kUq>();
  const bool qv = square.lighter<kUv, kQv>();
  const bool pq = square.lighter<kUv, kPq>();
  return (up & pv) | (uq & qv) | (pq & ((up & qv) | (uq & pv))) ? 1 << kUv : 0;
}

int bypassed_sides(const Square& square) {
  return bypassed<kTop, kLeft, kRising, kFalling, kRight, kBottom>(square) |
         bypassed<kBottom, kLeft, kFalling, kRising, kRight, kTop>(square) |
         bypassed<kLeft, kTop, kRising, kFalling, kBottom, kRight>(square) |
         bypassed<kRight, kTop, kFalling, kRising, kBottom, kLeft>(square) |
         bypassed<kFalling, kTop, kRight, kLeft, kBottom, kRising>(square) |
         bypassed<kRising, kLeft, kTop, kBottom, kRight, kFalling>(square);
}

// Appends the edges of one direction that have an end among the tile's own pixels. Flat loops
// over all cells leave no short rows to scalar code.
template <int kDirection>
CellEdge* list_direction(const TileWeights& weights, const Tile& tile, const u8* marks,
                         const u8* own, CellEdge* __restrict out) {
  const u32* const plane = weights.plane(kDirection);
  const int pitch = tile.pitch();
  const int offset = tile.offset(kDirection);
  const int begin = tile.cell(0, 0) - std::max(offset, 0);
  const int end = tile.cell(tile.width, tile.height - 1) - std::min(offset, 0);
  for (int first = begin; first < end; first += kCellsAtOnce) {
    const int count = std::min(kCellsAtOnce, end - first);
    u32 order[kCellsAtOnce];
    u8 kept[kCellsAtOnce];
    for (int i = 0; i < count; ++i) {
      const int cell = first + i;
      const int own_ends = own[cell] + own[cell + offset];
      kept[i] = !marked<kDirection>(marks, cell, pitch) & (plane[cell] != kAbsentWeight) &
                (own_ends != 0);
      order[i] = plane[cell] << 1 | u32{own_ends == 1};
    }
    u32 ends = u32(first) | u32(first + offset) << 16;
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i, ends += 0x10001) {
      *out = bit_cast<CellEdge>(u64{order[i]} << 32 | ends);
      out += kept[i];
    }
  }
  return out;
}

template <bool kDiagonals>
FELZEN_VECTORISED CellEdge* list(const TileWeights& weights, const Tile& tile, u8* marks,
                                 const u8* own, CellEdge* out) {
  mark_squares<kDiagonals>(weights, tile, marks,
                           [](const Square& square, int) { return bypassed_sides(square); });
  out = list_direction<0>(weights, tile, marks, own, out);
  out = list_direction<1>(weights, tile, marks, own, out);
  if (!kDiagonals) return out;
  return list_direction<3>(weights, tile, marks, own,
                           list_direction<2>(weights, tile, marks, own, out));
}

FELZEN_VECTORISED std::span<CellEdge> sort(std::span<CellEdge> edges, CellEdge* spare) {
  return radix_sort(edges, spare, [](const CellEdge& edge) { return edge.order; });
}

}  // namespace

std::span<const CellEdge> SpanningEdges::sorted(const TileWeights& weights, const Tile& tile,
                                                int directions) {
  std::fill_n(own_.data(), tile.cells(), 0);
  for (int y = 0; y < tile.height; ++y) std::fill_n(&own_[tile.cell(0, y)], tile.width, 1);
  CellEdge* const begin = edges_.data();
  CellEdge* const end = (directions == 4 ? list<true> : list<false>)(weights, tile, marks_.data(),
                                                                     own_.data(), begin);
  return sort({begin, end}, spare_.data());
}

}  // namespace felzen
