#pragma once

#include <cstddef>

#include <felzen/memory.hpp>
#include "cuda/core/tile.hpp"
#include "host/blur/row_blur.hpp"

namespace felzen {

/// The weights of all edges among a tile's cells. Those that leave the cells or the image, or
/// have a masked end, are absent.
class TileWeights {
 public:
  /// Makes room for any tile under this blur.
  void prepare(const Blur& blur);
  void compute(const RowBlur& image, const Tile& tile, int directions);

  /// Weight bits by the cell that owns the edge.
  const u32* plane(int direction) const { return weights_.data() + direction * plane_size_; }
  bool masked(int cell) const { return is_masked(smooth_[kMargin + cell]); }
  std::size_t bytes() const {
    return line_.bytes() + rows_.bytes() + smooth_.bytes() + weights_.bytes();
  }

 private:
  /// Around the levels: room for a step off the first or last row, and for padding.
  static constexpr int kMargin = 256;
  static_assert(kMargin >= Tile::kLongestSide + 2 + kRowPadding);

  const float* blur_channel(const RowBlur& image, const Tile& tile, int channel);

  Buffer<float> line_;
  Buffer<float> rows_;
  Buffer<float> smooth_{Tile::kMostCells + 2 * kMargin};
  Buffer<u32> weights_{kDirections * (Tile::kMostCells + Tile::kLanes)};
  std::size_t plane_size_ = 0;
};

}  // namespace felzen
