#pragma once

#include <cstdint>

#include "host/fh/component_graph.hpp"
#include "host/fh/squares.hpp"

namespace felzen {

/// A tile's components.
struct TileComponents {
  static constexpr u16 kNoComponent = 0xffff;  ///< For the ring and for masked pixels.
  const u16* of_cell;                          ///< Counted from 0 within the tile.
  const std::int16_t* step;                    ///< As `Basins::step`.
  u32 first_node;                              ///< The graph's number for 0.
  u32 count;
};

/// An edge between two components of one tile.
struct InnerEdge {
  EdgeKey key;  ///< With a cell in place of a pixel.
  u32 pair;     ///< The components, in 16 bits each.
};

/// Lists the edges that a tile leaves undecided: those between its components, and those that
/// leave it. Most of those that can never join anything are left out.
class OpenEdges {
 public:
  /// Returns those of the appended edges that leave the tile. Their `b` is still a pixel.
  EdgeRange append(const TileWeights& weights, const Tile& tile, TileComponents components,
                   int image_width, int directions, Squares& squares, ComponentGraph& graph);

  std::size_t bytes() const { return inner_.bytes(); }

 private:
  std::span<const InnerEdge> list_lightest(const TileWeights& weights, const Tile& tile,
                                           const u16* component, int directions,
                                           const Squares& squares);

  Buffer<InnerEdge> inner_{kDirections * Tile::kMostCells};
};

}  // namespace felzen
