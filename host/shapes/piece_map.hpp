#pragma once

#include <vector>

#include <felzen/memory.hpp>
#include <felzen/shapes.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

/// Numbers the pieces of segments that hang together by pixels' sides, within a frame of one pixel.
class PieceMap {
 public:
  static constexpr i32 kOutside = -2;

  explicit PieceMap(const ConstLabelView& labels);

  int width() const { return width_; }
  int height() const { return height_; }
  std::ptrdiff_t pitch() const { return width_ + 2; }
  /// From -1 to the width and the height. A corner has the index of the pixel below and right of
  /// it.
  std::ptrdiff_t index(int x, int y) const { return (y + 1) * pitch() + x + 1; }
  std::size_t size() const { return pitch() * (height_ + 2); }
  const i32* pieces() const { return pieces_.data(); }
  i32 count() const { return count_; }

  /// Whether more than two outlines leave that corner, or it is one of the image's own.
  bool is_junction(Polygons::Point corner) const {
    const i32* const below = pieces() + index(corner.x, corner.y);
    const i32* const above = below - pitch();
    return (above[-1] != above[0]) + (below[-1] != below[0]) + (above[-1] != below[-1]) +
                   (above[0] != below[0]) >
               2 ||
           (corner.x % width_ == 0 && corner.y % height_ == 0);
  }

 private:
  int width_;
  int height_;
  Buffer<i32> pieces_;
  i32 count_ = 0;
};

}  // namespace felzen
