#pragma once

#include <cstddef>
#include <span>

#include <felzen/memory.hpp>
#include "cuda/core/tile.hpp"
#include "host/blur/row_blur.hpp"

namespace felzen {

/// An edge between a tile's own pixel and one in the ring around it.
struct RingEdge {
  u16 cell;  ///< The tile's own end.
  u8 direction;
  bool owned;  ///< By that end, so that this tile is the one to hand the edge on.
  u32 weight;
};

/// The weights of a tile's edges. Those that leave the image or have a masked end are absent.
class TileWeights {
 public:
  /// Makes room for any tile under this blur.
  void prepare(const Blur& blur);
  void compute(const RowBlur& image, const Tile& tile, int directions);

  /// Weight bits by the cell that owns the edge. Edges with an end in the ring are absent here.
  const u32* plane(int direction) const { return weights_.data() + direction * plane_size_; }
  std::span<const RingEdge> ring_edges() const { return {ring_edges_.data(), ring_edge_count_}; }
  /// The ring counts as masked.
  bool masked(int cell) const { return is_masked(smooth_[kMargin + cell]); }

  std::size_t bytes() const {
    return line_.bytes() + rows_.bytes() + smooth_.bytes() + weights_.bytes() + ring_edges_.bytes();
  }

 private:
  /// Around the levels: room for a step off the first or last row, and for padding.
  static constexpr int kMargin = 256;
  static_assert(kMargin >= Tile::kLongestSide + 2 + kRowPadding);
  static constexpr int kChannelsAtOnce = 3;
  static constexpr std::size_t kMostPlaneSize = Tile::kMostCells + Tile::kLanes;

  void blur_channel(const RowBlur& image, const Tile& tile, int channel, float* levels);
  void take_ring_edges(const Tile& tile, int direction);

  Buffer<float> line_;
  Buffer<float> rows_;
  Buffer<float> smooth_{kChannelsAtOnce * (kMostPlaneSize + kMargin) + kMargin};
  Buffer<u32> weights_{kDirections * kMostPlaneSize};
  Buffer<RingEdge> ring_edges_{std::size_t{4} * kDirections * Tile::kLongestSide};
  std::size_t ring_edge_count_ = 0;
  std::size_t plane_size_ = 0;
};

}  // namespace felzen
