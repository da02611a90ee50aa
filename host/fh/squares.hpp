// Squares of four cells. Comparing edges within them is cheap in vectors, and shows most edges of
// a grid to be redundant.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "host/fh/cell_list.hpp"
#include "host/fh/tile_weights.hpp"

namespace felzen {

enum Corner { kTopLeft, kTopRight, kBottomLeft, kBottomRight };

/// How many cells a corner lies from the top left one.
constexpr int corner_offset(Corner corner, int pitch) { return corner / 2 * pitch + corner % 2; }

/// A square's edges, in the order of their ids.
enum Side { kTop, kLeft, kFalling, kRight, kBottom, kRising, kSides };

constexpr Side side_between(Corner one, Corner other) {
  constexpr Side kBetween[4][4] = {{kSides, kTop, kLeft, kFalling},
                                   {kTop, kSides, kRising, kRight},
                                   {kLeft, kRising, kSides, kBottom},
                                   {kFalling, kRight, kBottom, kSides}};
  return kBetween[one][other];
}

/// A number that orders a square's edges as their keys do, in a quarter of a weight's bits.
using Rank = u8;
inline constexpr Rank kAbsentRank = 8;  ///< Or more.

/// The square whose top left cell is given.
struct Square {
  int cell;
  std::array<u8, kSides / 2> rank_pairs;

  Rank rank(Corner one, Corner other) const {
    const Side side = side_between(one, other);
    return Rank(rank_pairs[side / 2] >> side % 2 * 4 & 15);
  }
};

/// The edge uv of a square, and the two other corners.
struct SquareEdge {
  Corner u;
  Corner v;
  Corner p;
  Corner q;
};

/// Picks out the edges of a tile that no square beside them rules out.
class Squares {
 public:
  void rank(const TileWeights& weights, const Tile& tile, int directions);

  /// `keeps(square, edge)` must be free of branches.
  template <bool kDiagonals, class Keeps>
  void pick(const Tile& tile, Keeps keeps) {
    const int pitch = tile.pitch();
    const int begin = tile.cell(0, 0);
    const int end = tile.cell(tile.width, tile.height - 1);
    u8* const marks = marks_.data();
    const u8* const ranks = ranks_.data();
    FELZEN_SIMD
    for (int cell = 0; cell < end; ++cell) marks[cell] = mark<kDiagonals>(ranks, cell, keeps);
    std::fill_n(marks + end, kCellsPerWord, 0);
    const auto marked = [marks](int cell, Side side) { return flags_from(marks + cell) >> side; };
    const auto append = [&](int direction, auto flags) {
      starts_[direction + 1] = list_cells(begin, end, starts_[direction], flags);
    };
    starts_[0] = cells_.data();
    append(0, [=](int cell) { return marked(cell, kTop) & marked(cell - pitch, kBottom); });
    append(1, [=](int cell) { return marked(cell, kLeft) & marked(cell - 1, kRight); });
    if (!kDiagonals) return;
    append(2, [=](int cell) { return marked(cell, kFalling); });
    append(3, [=](int cell) { return marked(cell - pitch, kRising); });
  }

  /// The cells that own the picked edges.
  std::span<const u16> picked(int direction) const {
    return {starts_[direction], starts_[direction + 1]};
  }
  std::size_t picked_count(int directions) const { return starts_[directions] - starts_[0]; }
  std::size_t bytes() const { return ranks_.bytes() + marks_.bytes() + cells_.bytes(); }

 private:
  template <bool kDiagonals, class Keeps>
  static u8 mark(const u8* ranks, int cell, const Keeps& keeps) {
    const Square square{
        cell, {ranks[cell], ranks[Tile::kMostCells + cell], ranks[2 * Tile::kMostCells + cell]}};
    const auto bit = [&](SquareEdge edge) {
      return u8(-int{keeps(square, edge)} & 1 << side_between(edge.u, edge.v));
    };
    const u8 straight = bit({kTopLeft, kTopRight, kBottomLeft, kBottomRight}) |
                        bit({kBottomLeft, kBottomRight, kTopLeft, kTopRight}) |
                        bit({kTopLeft, kBottomLeft, kTopRight, kBottomRight}) |
                        bit({kTopRight, kBottomRight, kTopLeft, kBottomLeft});
    if (!kDiagonals) return straight;
    return straight | bit({kTopLeft, kBottomRight, kTopRight, kBottomLeft}) |
           bit({kTopRight, kBottomLeft, kTopLeft, kBottomRight});
  }

  Buffer<u8> ranks_{kSides / 2 * Tile::kMostCells};
  Buffer<u8> marks_{Tile::kMostCells + kCellsPerWord};
  Buffer<u16> cells_{kDirections * Tile::kMostCells + kCellsPerWord};
  std::array<u16*, kDirections + 1> starts_{};
};

}  // namespace felzen
