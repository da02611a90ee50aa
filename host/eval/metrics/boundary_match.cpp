#include "host/eval/metrics/boundary_match.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <felzen/error.hpp>

#include "host/eval/metrics/assignment.hpp"

namespace felzen::eval {
namespace {

constexpr double kToleranceOfDiagonal = 0.0075;
constexpr double kCostsPerPixel = 100;
constexpr std::size_t kMaxPairs = 50'000'000;

/// Finds our boundary pixels near a point.
class Neighbourhoods {
 public:
  Neighbourhoods(std::span<const Point> ours, int width, int height)
      : ours_(ours), width_(width), height_(height), before_(std::size_t(width) * height + 1) {
    const double radius = kToleranceOfDiagonal * std::hypot(width, height);
    for (int dy = 0; dy <= radius && dy < height; ++dy) {
      std::vector<int>& row = costs_.emplace_back();
      for (int dx = 0; std::hypot(dx, dy) <= radius && dx < width; ++dx)
        row.push_back(int(std::lround(kCostsPerPixel * std::hypot(dx, dy))));
    }
    auto next = before_.begin();
    for (int index = 0; index < std::ssize(ours); ++index) {
      const auto after = before_.begin() + ours[index].y * width + ours[index].x + 1;
      std::fill(std::exchange(next, after), after, index);
    }
    std::fill(next, before_.end(), int(ours.size()));
  }

  CostGraph graph_for(std::span<const Point> human) const {
    CostGraph graph{.columns = int(ours_.size())};
    std::size_t pairs = 0;
    for (const Point point : human) {
      for_each_row(point, [&](int first, int last, const int*) { pairs += last - first; });
      if (pairs > kMaxPairs)
        throw InvalidInput(
            "over 50 million pairs of boundary pixels are close enough to match; "
            "use --no-matching, or smaller images");
      graph.starts.push_back(int(pairs));
    }
    graph.edges.resize(pairs);
    CostGraph::Edge* edge = graph.edges.data();
    for (const Point point : human) {
      for_each_row(point, [&](int first, int last, const int* costs) {
        for (int index = first; index < last; ++index)
          *edge++ = {index, costs[std::abs(ours_[index].x - point.x)]};
      });
    }
    return graph;
  }

 private:
  // Within one row of the disc, our pixels have consecutive indices.
  template <class Visitor>
  void for_each_row(Point centre, const Visitor& visit) const {
    const int reach = int(costs_.size()) - 1;
    for (int y = std::max(centre.y - reach, 0); y <= std::min(centre.y + reach, height_ - 1); ++y) {
      const std::vector<int>& costs = costs_[std::abs(y - centre.y)];
      const int span = int(costs.size());
      const int* const row = &before_[y * width_];
      visit(row[std::max(centre.x - span + 1, 0)], row[std::min(centre.x + span, width_)],
            costs.data());
    }
  }

  std::span<const Point> ours_;
  int width_;
  int height_;
  std::vector<int> before_;              ///< By pixel: how many of ours precede it.
  std::vector<std::vector<int>> costs_;  ///< By |dy| and |dx|, within the tolerance.
};

double share(std::int64_t part, std::int64_t whole) {
  return whole ? double(part) / double(whole) : 0;
}

}  // namespace

BoundaryCounts& BoundaryCounts::operator+=(const BoundaryCounts& other) {
  human_matched += other.human_matched;
  human += other.human;
  ours_matched += other.ours_matched;
  ours += other.ours;
  return *this;
}

PrecisionRecall BoundaryCounts::rates() const {
  return {share(ours_matched, ours), share(human_matched, human)};
}

BoundaryCounts match_boundaries(std::span<const Point> ours,
                                std::span<const std::vector<Point>> humans, int width, int height) {
  const Neighbourhoods neighbourhoods(ours, width, height);
  BoundaryCounts counts{.ours = std::ssize(ours)};
  std::vector<char> matched(ours.size());
  for (const std::vector<Point>& human : humans) {
    counts.human += std::ssize(human);
    for (const int index : cheapest_maximum_matching(neighbourhoods.graph_for(human))) {
      if (index == kUnmatched) continue;
      ++counts.human_matched;
      counts.ours_matched += !std::exchange(matched[index], 1);
    }
  }
  return counts;
}

}  // namespace felzen::eval
