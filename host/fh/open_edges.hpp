#pragma once

#include <cstddef>

#include <felzen/memory.hpp>
#include "host/fh/component_graph.hpp"
#include "host/fh/tile_weights.hpp"

namespace felzen {

/// A tile's components: each own cell's number within the tile, and the graph's number for 0.
struct TileComponents {
  static constexpr u16 kNoComponent = 0xffff;  ///< For the ring and for masked pixels.
  const u16* of_cell;
  u32 first_node;
};

/// Lists the edges that a tile leaves undecided: those between its components, and those that
/// leave it. Of parallel edges only the lightest matters, so most of the others are left out.
class OpenEdges {
 public:
  /// Returns those of the appended edges that leave the tile. Their `b` is still a pixel.
  EdgeRange append(const TileWeights& weights, const Tile& tile, TileComponents components,
                   int image_width, int directions, ComponentGraph& graph);

  std::size_t bytes() const { return marks_.bytes() + cells_.bytes() + leaving_.bytes(); }

 private:
  Buffer<u8> marks_{Tile::kMostCells};
  Buffer<u16> cells_{kDirections * Tile::kMostCells};
  Buffer<Edge> leaving_{std::size_t{2} * kDirections * Tile::kLongestSide};
};

}  // namespace felzen
