#include <felzen/shapes.hpp>

#include "host/base/radix_sort.hpp"
#include "host/shapes/host_labels.hpp"
#include "host/shapes/piece_map.hpp"
#include "host/shapes/simplify.hpp"

namespace felzen {
namespace {

using Point = Polygons::Point;

struct Ring {
  i32 label;
  i32 piece;
  std::size_t begin;
  std::size_t end;
};

/// Walks along outlines with the piece on its right hand, where y points down.
class Tracer {
 public:
  explicit Tracer(const PieceMap& map) : map_(map), traced_(map.size()) {}

  /// Every ring has the top of some pixel, so rings are found there.
  bool is_traced(int x, int y) const { return traced_[map_.index(x, y)]; }

  // Where a piece meets itself at a corner, the ring crosses over. It then surrounds one area of
  // other pixels and never touches itself, which would be invalid.
  void trace(int x, int y, std::vector<Point>& points) {
    // Going east, south, west and north.
    constexpr Point kSteps[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const std::ptrdiff_t pitch = map_.pitch();
    const std::ptrdiff_t strides[4] = {1, pitch, -1, -pitch};
    const std::ptrdiff_t ahead_right[4] = {0, -1, -pitch - 1, -pitch};
    const i32* const pieces = map_.pieces();
    const std::ptrdiff_t start = map_.index(x, y);
    const i32 own = pieces[start];
    const std::size_t first = points.size();
    std::ptrdiff_t corner = start;
    u32 heading = 0;
    i32 beside = pieces[start - pitch];
    do {
      traced_[corner] |= heading == 0;
      corner += strides[heading];
      x += kSteps[heading].x;
      y += kSteps[heading].y;
      const i32 right = pieces[corner + ahead_right[heading]];
      const i32 left = pieces[corner + ahead_right[(heading + 3) % 4]];
      // Going straight past a new neighbour leaves a point too, since that one has it.
      if (right != own || left != beside) points.push_back({x, y});
      heading = (heading + select(left == own, 3, right != own)) % 4;
      beside = pieces[corner + ahead_right[(heading + 3) % 4]];
    } while (corner != start || heading != 0);
    points.push_back(Point(points[first]));
  }

 private:
  const PieceMap& map_;
  std::vector<u8> traced_;
};

}  // namespace

Polygons trace_polygons(const ConstLabelView& labels, double simplify) {
  validate_on_host(labels);
  if (!(simplify >= 0)) throw InvalidInput("simplify must be a number of pixels from 0 up");
  const PieceMap map(labels);
  Tracer tracer(map);
  std::vector<Point> points;
  std::vector<Ring> rings;
  for (int y = 0; y < labels.height; ++y) {
    const i32* const row = map.pieces() + map.index(0, y);
    for_each_difference(row, row - map.pitch(), labels.width, [&](int x) {
      if (row[x] < 0 || tracer.is_traced(x, y)) return;
      const std::size_t begin = points.size();
      tracer.trace(x, y, points);
      rings.push_back(
          {labels.data[std::size_t(y) * labels.width + x], row[x], begin, points.size()});
    });
  }
  // A piece's first ring has its topmost pixel, and so is its shell.
  sort_by_halves(rings, [](const Ring& ring) { return u64(ring.label) << 32 | u32(ring.piece); });

  Polygons polygons;
  polygons.points.reserve(points.size());
  for (auto ring = rings.begin(); ring != rings.end(); ++ring) {
    polygons.points.append_range(std::span(points).subspan(ring->begin, ring->end - ring->begin));
    polygons.ring_offsets.push_back(std::ssize(polygons.points));
    const auto next = ring + 1;
    if (next != rings.end() && next->piece == ring->piece) continue;
    polygons.polygon_offsets.push_back(next - rings.begin());
    if (next != rings.end() && next->label == ring->label) continue;
    polygons.feature_offsets.push_back(std::ssize(polygons.polygon_offsets) - 1);
    polygons.labels.push_back(ring->label);
  }
  if (simplify > 0) simplify_outlines(polygons, map, simplify);
  return polygons;
}

}  // namespace felzen
