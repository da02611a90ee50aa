#pragma once

#include <cstddef>

#include "cuda/core/edge.hpp"

namespace felzen {

/// A rectangle of an image, small enough to be worked on in cache. Its arrays have a cell for
/// each of its pixels and for a ring of one pixel around them.
struct Tile {
  static constexpr int kLongestSide = 160;
  static constexpr std::size_t kMostCells = std::size_t{kLongestSide + 2} * (kLongestSide + 2);
  /// Vector loops run over whole multiples of this, so arrays end in that much padding.
  static constexpr int kLanes = 16;

  int left;
  int top;
  int width;
  int height;

  constexpr int pitch() const { return width + 2; }
  constexpr int rows() const { return height + 2; }
  constexpr int cells() const { return pitch() * rows(); }
  /// The cell of the tile's own pixel (x, y), counted from its corner.
  constexpr int cell(int x, int y) const { return (y + 1) * pitch() + x + 1; }
  constexpr int offset(int direction) const {
    return step_y(direction) * pitch() + step_x(direction);
  }
};

static_assert(Tile::kMostCells < 1 << 16, "a cell's number must fit 16 bits");

/// Cuts an image into tiles of nearly equal size.
class Tiling {
 public:
  constexpr Tiling(int width, int height, int longest_side = Tile::kLongestSide)
      : width_(width),
        height_(height),
        across_(divide_up(width, longest_side)),
        down_(divide_up(height, longest_side)) {}

  constexpr std::size_t count() const { return std::size_t(across_) * down_; }

  constexpr Tile operator[](std::size_t index) const {
    const auto column = i64(index % across_);
    const auto row = i64(index / across_);
    const int left = int(column * width_ / across_);
    const int top = int(row * height_ / down_);
    return {left, top, int((column + 1) * width_ / across_) - left,
            int((row + 1) * height_ / down_) - top};
  }

 private:
  int width_;
  int height_;
  int across_;
  int down_;
};

}  // namespace felzen
