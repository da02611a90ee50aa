// Walks along outlines with the piece on its right hand, where y points down.
#pragma once

#include <vector>

#include <felzen/shapes.hpp>

#include "host/base/radix_sort.hpp"

namespace felzen {

/// `Map` gives `piece(x, y)`, also just outside the image, and takes `mark(x, y)` for each pixel
/// whose left side has been traced. Every ring has such a side, so rings are found there.
template <class Map>
class Tracer {
 public:
  explicit Tracer(Map& map) : map_(map) {}

  // Where a piece meets itself at a corner, the ring crosses over. It then surrounds one area of
  // other pixels and never touches itself, which would be invalid.
  void trace(i32 label, int x, int y) {
    // Going east, south, west and north.
    constexpr Point kSteps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    constexpr Point kAheadRight[4] = {{0, 0}, {-1, 0}, {-1, -1}, {0, -1}};
    constexpr u32 kNorth = 3;
    const Point start{x, y + 1};
    const i32 own = map_.piece(x, y);
    const std::size_t first = points_.size();
    Point at = start;
    u32 heading = kNorth;
    const auto ahead = [&](u32 side) {
      return map_.piece(at.x + kAheadRight[side % 4].x, at.y + kAheadRight[side % 4].y);
    };
    do {
      const i32 beside = ahead(heading + 3);
      at = {at.x + kSteps[heading].x, at.y + kSteps[heading].y};
      if (heading == kNorth) map_.mark(at.x, at.y);
      const i32 right = ahead(heading);
      const i32 left = ahead(heading + 3);
      // Going straight past a new neighbour leaves a point too, since that one has it.
      if (right != own || left != beside) points_.push_back(at);
      heading = (heading + select(left == own, 3, right != own)) % 4;
    } while (at != start || heading != kNorth);
    points_.push_back(Point(points_[first]));
    rings_.push_back({label, own, first, points_.size()});
  }

  /// Each piece must have been traced from its topmost row first, which gives its shell.
  void append_to(Polygons& polygons) {
    sort_by_halves(rings_,
                   [](const Ring& ring) { return u64(ring.label) << 32 | u32(ring.piece); });
    for (auto ring = rings_.begin(); ring != rings_.end(); ++ring) {
      polygons.points.append_range(
          std::span(points_).subspan(ring->begin, ring->end - ring->begin));
      polygons.ring_offsets.push_back(std::ssize(polygons.points));
      const auto next = ring + 1;
      if (next != rings_.end() && next->piece == ring->piece) continue;
      polygons.polygon_offsets.push_back(std::ssize(polygons.ring_offsets) - 1);
      if (next != rings_.end() && next->label == ring->label) continue;
      polygons.feature_offsets.push_back(std::ssize(polygons.polygon_offsets) - 1);
      polygons.labels.push_back(ring->label);
    }
  }

 private:
  using Point = Polygons::Point;
  struct Ring {
    i32 label;
    i32 piece;
    std::size_t begin;
    std::size_t end;
  };

  Map& map_;
  std::vector<Point> points_;
  std::vector<Ring> rings_;
};

}  // namespace felzen
