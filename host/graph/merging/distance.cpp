#include "host/graph/merging/distance.hpp"

#include <cmath>
#include <numeric>

#include "host/base/radix_sort.hpp"
#include "host/graph/merging/agglomeration.hpp"

namespace felzen::merging {
namespace {

class ColourDistance final : public CostModel {
 public:
  ColourDistance(const RegionGraph& graph, ColourSums sums)
      : sums_(std::move(sums)), areas_(graph.areas.begin(), graph.areas.end()) {
    for (const Adjacency& border : graph.borders) lengths_.push_back(double(border.length));
  }

  double distance(std::size_t border, std::size_t a, std::size_t b) const {
    double colour = 0;
    double edge = 0;
    for (int c = 0; c < 3; ++c) {
      const double apart = double(sums_.regions[3 * a + c]) / areas_[a] -
                           double(sums_.regions[3 * b + c]) / areas_[b];
      const double step = double(sums_.borders[3 * border + c]) / lengths_[border];
      colour += apart * apart;
      edge += step * step;
    }
    return std::sqrt(std::sqrt(colour * edge));
  }

  // Weighted by size as in Ward's method, or the last regions would be the most vivid specks.
  float cost(u32 border, u32 a, u32 b) const override {
    return float(distance(border, a, b) *
                 std::sqrt(areas_[a] * areas_[b] / (areas_[a] + areas_[b])));
  }

  void join_regions(u32 kept, u32 gone) override {
    areas_[kept] += areas_[gone];
    for (std::size_t c = 0; c < 3; ++c)
      sums_.regions[3 * std::size_t{kept} + c] += sums_.regions[3 * std::size_t{gone} + c];
  }

  void join_borders(u32 kept, u32 gone, bool reversed) override {
    lengths_[kept] += lengths_[gone];
    for (std::size_t c = 0; c < 3; ++c)
      sums_.borders[3 * std::size_t{kept} + c] +=
          (reversed ? -1 : 1) * sums_.borders[3 * std::size_t{gone} + c];
  }

 private:
  ColourSums sums_;
  std::vector<double> areas_;
  std::vector<double> lengths_;
};

}  // namespace

std::vector<float> distances(const RegionGraph& graph, ColourSums sums) {
  const ColourDistance model(graph, std::move(sums));
  std::vector<float> list;
  list.reserve(graph.borders.size());
  for (const Adjacency& border : graph.borders)
    list.push_back(float(model.distance(list.size(), border.a, border.b)));
  return list;
}

double automatic_threshold(std::span<const float> distances, double alpha) {
  if (distances.empty()) return 0;
  const auto count = double(distances.size());
  const double mean = std::accumulate(distances.begin(), distances.end(), 0.0) / count;
  double squares = 0;
  for (const float distance : distances) squares += (distance - mean) * (distance - mean);
  return mean - alpha * std::sqrt(squares / count);
}

std::vector<i32> merge_by_distance(const RegionGraph& graph, ColourSums sums, double alpha,
                                   u32 min_size) {
  const std::vector<float> distance = distances(graph, std::move(sums));
  const double threshold = automatic_threshold(distance, alpha);
  std::vector<u32> order(distance.size());
  std::iota(order.begin(), order.end(), 0);
  radix_sort(order, [&](u32 i) { return bit_cast<u32>(distance[i]); });
  Groups groups(graph);
  for (const u32 i : order) {
    const Adjacency& border = graph.borders[i];
    // FH's size pass, in which every region counts as small below the threshold.
    const SizeRule rule{distance[i] < threshold ? kNone : min_size};
    groups.forest().visit(rule, border.a, border.b, 0);
  }
  return groups.roots();
}

std::vector<i32> merge_by_distance_to(const RegionGraph& graph, ColourSums sums, u32 target) {
  ColourDistance model(graph, std::move(sums));
  return agglomerate(graph, model, target, HUGE_VAL);
}

}  // namespace felzen::merging
