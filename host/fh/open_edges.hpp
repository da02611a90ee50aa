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

/// Appends the edges that a tile leaves undecided: those between its components, without most that
/// can never join anything, and those that leave it. Returns the latter, whose `b` is still a
/// pixel. `room` has a place for each edge of the tile.
EdgeRange append_open_edges(const TileWeights& weights, const Tile& tile, TileComponents components,
                            int image_width, int directions, Squares& squares, InnerEdge* room,
                            ComponentGraph& graph);

}  // namespace felzen
