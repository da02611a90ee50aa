#include "host/graph/ants/multilevel.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "cuda/core/edge.hpp"
#include "host/base/radix_sort.hpp"
#include "host/graph/appearance.hpp"
#include "host/graph/region_graph.hpp"

namespace felzen::ants {
namespace {

using features::KeyedRandom;

// Regions below this share of the image count as closer to their neighbours.
constexpr double kLargeShare = 0.2;
// What the distance of the superpixels along a border counts beside that of the whole regions.
constexpr double kLocalWeight = 0.4;
constexpr double kDwarfingRatio = 64;
constexpr double kSoftness = 0.1;

/// The graph of regions as the ants see it: node i is the i-th region by first appearance, and link
/// i is the i-th open border by its two nodes. Their random draws go by these numbers.
class Level {
 public:
  explicit Level(Description leaves) : graph_(std::move(leaves)), nodes_(graph_.tree().cut()) {
    const Description& regions = graph_.description();
    for (const u32 area : regions.areas) large_area_ += kLargeShare * area;
    for (const auto [a, b, length] : regions.borders) {
      borders_.push_back(u32(borders_.size()));
      strengths_.push_back(double(length) * (kLocalWeight * features::distance(regions, a, b) +
                                             features::contrast(regions, borders_.back())));
    }
  }

  /// The borders whose two regions should merge: those shorter than tau that have the top score at
  /// both ends. A far larger region is not asked, or a background would take in its specks at one
  /// per level.
  std::vector<u32> favourites(const Multilevel& settings, KeyedRandom random) const {
    std::vector<double> distances;
    std::vector<features::Link> links;
    for (const u32 border : borders_) {
      const u64 nodes = nodes_of(border);
      distances.push_back(distance(border));
      links.push_back(
          {u32(nodes >> 32), u32(nodes), features::similarity(distances.back(), kSoftness)});
    }
    const features::WeightedGraph graph(graph_.tree().regions(), std::move(links));
    Colony colony(graph, settings.choice);
    for (int step = 0; step < settings.steps; ++step) colony.step(random[step]);
    // Ties in raster order would let a flat area merge only one pair per level.
    using Score = std::tuple<double, u32, u32>;
    std::vector<Score> best(graph.nodes(), {0, 0, kNone});
    for (u32 i = 0; i < distances.size(); ++i) {
      if (distances[i] >= settings.tau) continue;
      const features::Link& link = graph.links()[i];
      const Score score{link.weight * (1 + colony.pheromone(i)), hash(i), i};
      for (const u32 end : {link.a, link.b}) best[end] = std::max(best[end], score);
    }
    std::vector<u32> chosen;
    for (u32 i = 0; i < borders_.size(); ++i) {
      const auto [a, b, length] = graph_.border(borders_[i]);
      const bool a_wants = get<2>(best[nodes_[a]]) == i;
      const bool b_wants = get<2>(best[nodes_[b]]) == i;
      if ((a_wants && (b_wants || dwarfs(b, a))) || (b_wants && dwarfs(a, b)))
        chosen.push_back(borders_[i]);
    }
    return chosen;
  }

  void contract(std::span<const u32> chosen, float height) {
    for (const u32 border : chosen)
      graph_.join(graph_.border(border).a, graph_.border(border).b, height);
    // Strengths are not integers. Adding them in the order of the links fixes their rounding.
    std::vector<double> joined(strengths_.size());
    for (const u32 border : borders_)
      if (const u32 heir = graph_.heir(border); heir != kNone) joined[heir] += strengths_[border];
    strengths_ = std::move(joined);
    nodes_ = graph_.tree().cut();
    std::erase_if(borders_, [&](u32 border) { return !graph_.is_open(border); });
    sort_by_halves(borders_, [&](u32 border) { return nodes_of(border); });
  }

  MergeTree tree() && { return std::move(graph_).tree(); }

 private:
  double area(u32 region) const { return graph_.description().areas[region]; }
  bool dwarfs(u32 large, u32 small) const { return area(large) >= kDwarfingRatio * area(small); }
  u64 nodes_of(u32 border) const {
    return unordered_pair(nodes_[graph_.border(border).a], nodes_[graph_.border(border).b]);
  }

  // Small regions join sooner, and so do those that share much of their outline.
  double distance(u32 border) const {
    const auto [a, b, pairs] = graph_.border(border);
    const auto length = double(pairs);
    const double smaller = std::min(area(a), area(b));
    const double factor =
        std::min(1., smaller / large_area_) * std::sqrt(std::sqrt(smaller) / length);
    return (features::distance(graph_.description(), a, b) + strengths_[border] / length) *
           std::sqrt(std::sqrt(factor));
  }

  RegionGraph graph_;
  std::vector<i32> nodes_;    ///< Of each leaf.
  std::vector<u32> borders_;  ///< Of each link.
  std::vector<double>
      strengths_;  ///< Contrast and superpixels' distance, summed along each border.
  double large_area_ = 0;
};

}  // namespace

MergeTree merge_by_levels(Description leaves, const Multilevel& settings, KeyedRandom random) {
  Level level(std::move(leaves));
  for (u64 depth = 0;; ++depth) {
    const std::vector<u32> chosen = level.favourites(settings, random[depth]);
    if (chosen.empty()) return std::move(level).tree();
    level.contract(chosen, float(depth));
  }
}

}  // namespace felzen::ants
