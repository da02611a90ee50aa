// Squares of four cells. Comparing edges within them is cheap in vectors, and shows most edges of
// a grid to be redundant.
#pragma once

#include "host/fh/tile_weights.hpp"

namespace felzen {

/// Listing first decides this many cells in vectors, then appends them without a branch.
inline constexpr int kCellsAtOnce = 512;

/// A square's edges, in the order of their ids.
enum Side { kTop, kLeft, kFalling, kRight, kBottom, kRising, kSides };

/// The weights of the square whose top left cell is given.
struct Square {
  i32 weight[kSides];

  template <Side kEdge, Side kOther>
  bool lighter() const {
    return kOther < kEdge ? weight[kOther] <= weight[kEdge] : weight[kOther] < weight[kEdge];
  }
};

/// Stores `sides(square, cell)`, a bit per `Side`, for every square of the tile.
template <bool kDiagonals, class Sides>
void mark_squares(const TileWeights& weights, const Tile& tile, u8* __restrict marks, Sides sides) {
  const int pitch = tile.pitch();
  const int squares = tile.cells() - pitch;
  const u32* const right = weights.plane(0);
  const u32* const down = weights.plane(1);
  const u32* const falling = weights.plane(kDiagonals ? 2 : 0);
  const u32* const rising = weights.plane(kDiagonals ? 3 : 0);
  for (int i = 0; i < squares; ++i)
    marks[i] =
        u8(sides(Square{{i32(right[i]), i32(down[i]), i32(kDiagonals ? falling[i] : kAbsentWeight),
                         i32(down[i + 1]), i32(right[i + pitch]),
                         i32(kDiagonals ? rising[i + pitch] : kAbsentWeight)}},
                 i));
}

/// Whether either square beside a cell's edge has marked it.
template <int kDirection>
bool marked(const u8* marks, int cell, int pitch) {
  if (kDirection == 0) return (marks[cell] & 1 << kTop) | (marks[cell - pitch] & 1 << kBottom);
  if (kDirection == 1) return (marks[cell] & 1 << kLeft) | (marks[cell - 1] & 1 << kRight);
  return kDirection == 2 ? marks[cell] & 1 << kFalling : marks[cell - pitch] & 1 << kRising;
}

}  // namespace felzen
