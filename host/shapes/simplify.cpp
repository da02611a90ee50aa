// All outlines together are a graph in the plane. A point between two others may go if their
// triangle holds no further point: no edge can then be in the way, so the graph's faces, which are
// the polygons, stay as they were to each other.
#include "host/shapes/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace felzen {
namespace {

using Point = Polygons::Point;

i64 turn(Point a, Point b, Point c) {
  return i64{b.x - a.x} * (c.y - a.y) - i64{b.y - a.y} * (c.x - a.x);
}

double squared_distance(Point point, Point from, Point to) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double x = point.x - from.x;
  const double y = point.y - from.y;
  const double along = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0., 1.);
  return (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
}

class Simplifier {
 public:
  Simplifier(const Polygons& polygons, const PieceMap& map) : map_(map), states_(map.size()) {
    for (const Point point : polygons.points)
      state(point) = map.is_junction(point) ? State::fixed : State::loose;
    for (std::size_t i = 0; i + 1 < polygons.ring_offsets.size(); ++i) {
      const std::span<const Point> ring = polygons.ring(i64(i));
      for (std::size_t j = 1; j < ring.size(); ++j) claim_edge(ring[j - 1], ring[j]);
    }
  }

  bool is_kept(Point point) const { return states_[map_.index(point.x, point.y)] != State::none; }

  /// Tries each point once, but never two in a row, so that edges grow evenly. `ring` is open.
  bool sweep(std::span<const Point> ring, double tolerance) {
    kept_.clear();
    for (std::size_t i = 0; i < ring.size(); ++i)
      if (is_kept(ring[i])) kept_.push_back(i);
    std::size_t left = kept_.size();
    std::size_t before = kept_.back();
    for (std::size_t i = 0; i < kept_.size() && left > 3; before = kept_[i++]) {
      const std::size_t after = kept_[(i + 1) % kept_.size()];
      const Point point = ring[kept_[i]];
      if (state(point) != State::loose || !is_kept(ring[after]) ||
          !stays_near(ring, before, after, tolerance) ||
          !is_empty(ring[before], point, ring[after]) || !claim_edge(ring[before], ring[after]))
        continue;
      state(point) = State::none;
      --left;
      if (++i == kept_.size()) break;
    }
    return left < kept_.size();
  }

 private:
  enum class State : u8 { none, loose, fixed };

  State& state(Point point) { return states_[map_.index(point.x, point.y)]; }

  // Two borders between the same junctions must not both become straight.
  bool claim_edge(Point a, Point b) {
    if (state(a) != State::fixed || state(b) != State::fixed) return true;
    const auto [low, high] = std::minmax({map_.index(a.x, a.y), map_.index(b.x, b.y)});
    return straight_.insert(u64(low) << 32 | u64(high)).second;
  }

  static bool stays_near(std::span<const Point> ring, std::size_t from, std::size_t to,
                         double tolerance) {
    for (std::size_t i = from; (i = i + 1 == ring.size() ? 0 : i + 1) != to;)
      if (squared_distance(ring[i], ring[from], ring[to]) > tolerance * tolerance) return false;
    return true;
  }

  // Rounding only narrows the search. Whether a point is inside is decided in integers.
  bool is_empty(Point a, Point b, Point c) const {
    if (turn(a, b, c) == 0) return true;
    if (turn(a, b, c) < 0) std::swap(a, c);
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
    for (int y = top; y <= bottom; ++y) {
      double left = HUGE_VAL;
      double right = 0;
      for (const auto& [p, q] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
        if (p.y == q.y || y < std::min(p.y, q.y) || y > std::max(p.y, q.y)) continue;
        const double x = p.x + double(q.x - p.x) * (y - p.y) / (q.y - p.y);
        left = std::min(left, x);
        right = std::max(right, x);
      }
      for (Point at{int(left), y}; at.x <= std::min(int(right) + 1, map_.width()); ++at.x)
        if (is_kept(at) && at != a && at != b && at != c && turn(a, b, at) >= 0 &&
            turn(b, c, at) >= 0 && turn(c, a, at) >= 0)
          return false;
    }
    return true;
  }

  const PieceMap& map_;
  std::vector<State> states_;
  std::unordered_set<u64> straight_;
  std::vector<std::size_t> kept_;
};

}  // namespace

void simplify_outlines(Polygons& polygons, const PieceMap& map, double tolerance) {
  constexpr int kMostSweeps = 40;
  const i64 rings = std::ssize(polygons.ring_offsets) - 1;
  const auto open_ring = [&](i64 i) { return polygons.ring(i).subspan(1); };
  Simplifier simplifier(polygons, map);
  // Small steps come first, or real corners would go before the stairs beside them.
  const double last = std::min<double>(tolerance, map.width() + map.height());
  for (double step = std::min(last, 1.);; step = std::min(last, 2 * step)) {
    for (i64 i = 0; i < rings; ++i)
      for (int sweep = 0; sweep < kMostSweeps && simplifier.sweep(open_ring(i), step);) ++sweep;
    if (step == last) break;
  }

  std::vector<Point> points;
  std::vector<std::int64_t> offsets{0};
  for (i64 i = 0; i < rings; ++i) {
    std::ranges::copy_if(open_ring(i), std::back_inserter(points),
                         [&](Point point) { return simplifier.is_kept(point); });
    points.push_back(points[offsets.back()]);
    offsets.push_back(std::ssize(points));
  }
  polygons.points = std::move(points);
  polygons.ring_offsets = std::move(offsets);
}

}  // namespace felzen
