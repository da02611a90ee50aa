#pragma once

#include <algorithm>
#include <cstddef>

#include "host/fh/basin_sets.hpp"
#include "host/fh/component_graph.hpp"
#include "host/fh/open_edges.hpp"
#include "host/fh/tile_weights.hpp"

namespace felzen {

/// Does the part of the main pass that one tile can decide alone: most of it, on photographs.
///
/// Two components join here while the edge between them is the lightest of both, for then
/// nothing else can happen to either first. A component whose lightest edge may be refused, leaves
/// the tile, or meets such a component, stops, and is left to the sweep over the whole image.
class TileMerger {
 public:
  void prepare(const Blur& blur) { weights_.prepare(blur); }

  /// Appends the tile's components to `graph`, with the lightest edges between them, and writes
  /// each pixel's node into `node_of`: `kMaskedLabel` where it is masked. Returns the appended
  /// edges that leave the tile, whose `b` is still a pixel.
  EdgeRange merge(const RowBlur& image, const Tile& tile, int directions, Scales scales,
                  ComponentGraph& graph, i32* node_of);

  std::size_t bytes() const;

 private:
  static constexpr std::size_t kMostEdges = kDirections * Tile::kMostCells;

  TileComponents add_components(const Tile& tile, ComponentGraph& graph);

  TileWeights weights_;
  Basins basins_;
  Squares squares_;
  BasinEdges edges_;
  BasinSets sets_;
  /// First for the edges between basins and their spare copy, and then for the open edges.
  Buffer<std::byte> edge_room_{kMostEdges * std::max(2 * sizeof(BasinEdge), sizeof(InnerEdge))};
  Buffer<u32> flooded_{Basins::kMost};
  Buffer<u16> roots_{Basins::kMost};
  Buffer<u16> late_cells_{Tile::kMostCells + kCellsPerWord};
  Buffer<u16> component_{Tile::kMostCells};  ///< By cell, counted from 0 within the tile.
};

}  // namespace felzen
