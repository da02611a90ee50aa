#pragma once

#include <cstddef>
#include <span>

#include <felzen/memory.hpp>
#include "host/fh/tile_weights.hpp"

namespace felzen {

/// An edge between two cells of a tile.
struct CellEdge {
  u16 a;
  u16 b;
  u32 order;  ///< Weight bits, then a bit that puts edges into the ring last among their equals.

  u32 weight() const { return order >> 1; }
};

/// Lists the edges of a tile that can be some component's lightest.
///
/// The heaviest edge of a cycle cannot, and the cycles within squares of four cells leave two
/// fifths of the 8-connected grid.
class SpanningEdges {
 public:
  /// In ascending order. Valid until the next call.
  std::span<const CellEdge> sorted(const TileWeights& weights, const Tile& tile, int directions);

  std::size_t bytes() const {
    return marks_.bytes() + own_.bytes() + edges_.bytes() + spare_.bytes();
  }

 private:
  Buffer<u8> marks_{Tile::kMostCells};
  Buffer<u8> own_{Tile::kMostCells};  ///< 0 in the ring.
  Buffer<CellEdge> edges_{kDirections * Tile::kMostCells};
  Buffer<CellEdge> spare_{kDirections * Tile::kMostCells};
};

}  // namespace felzen
