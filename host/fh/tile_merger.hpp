#pragma once

#include <cstddef>
#include <span>

#include "host/fh/component_graph.hpp"
#include "host/fh/open_edges.hpp"
#include "host/fh/spanning_edges.hpp"
#include "host/fh/tile_weights.hpp"

namespace felzen {

/// Does the part of the main pass that one tile can decide alone: most of it, on photographs.
///
/// Two components join here while the edge between them is the lightest of both, for then
/// nothing else can happen to either first. A component whose lightest edge is refused, leaves
/// the tile, or meets such a component, stops, and is left to the sweep over the whole image.
class TileMerger {
 public:
  void prepare(const Blur& blur) { weights_.prepare(blur); }

  /// Appends the tile's components to `graph`, with the lightest edges between them, and writes
  /// each pixel's node into `node_of`: `kMaskedLabel` where it is masked. Returns the appended
  /// edges that leave the tile, whose `b` is still a pixel.
  EdgeRange merge(const RowBlur& image, const Tile& tile, int directions, MainRule rule,
                  ComponentGraph& graph, i32* node_of);

  std::size_t bytes() const;

 private:
  void sweep(const Tile& tile, std::span<const CellEdge> edges, MainRule rule);
  u32 export_components(const Source& source, const Tile& tile, ComponentGraph& graph,
                        i32* node_of);

  TileWeights weights_;
  SpanningEdges spanning_;
  Buffer<Node> nodes_{Tile::kMostCells};
  Buffer<u16> component_{Tile::kMostCells + 1};  ///< By cell, counted from 0 within the tile.
  Buffer<u16> root_{Tile::kMostCells};
  Buffer<u16> next_{Tile::kMostCells};
  OpenEdges open_;
};

}  // namespace felzen
