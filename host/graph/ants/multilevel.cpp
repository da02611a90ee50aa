#include "host/graph/ants/multilevel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace felzen::ants {
namespace {

using features::Appearance;
using features::KeyedRandom;
using features::Partition;
using features::WeightedGraph;

// Regions below this share of the image count as closer to their neighbours.
constexpr double kLargeShare = 0.2;
// What the distance of the superpixels along a border counts beside that of the whole regions.
constexpr double kLocalWeight = 0.4;
constexpr double kDwarfingRatio = 64;
constexpr double kSoftness = 0.1;

struct Border {
  u32 a;
  u32 b;
  double length;
  double strength;  ///< Contrast and the distance of superpixels, summed along it.
};

class Level {
 public:
  explicit Level(const features::FeatureGraph& graph) : regions_(graph.regions) {
    for (const Appearance& region : regions_) large_area_ += kLargeShare * region.area;
    for (const auto& [a, b, length, contrast] : graph.boundaries)
      borders_.push_back({a, b, length,
                          length * (kLocalWeight * distance(regions_[a], regions_[b]) +
                                    features::kContrastWeight * contrast)});
  }

  // Small regions join sooner, and so do those that share much of their outline.
  std::vector<double> distances() const {
    std::vector<double> result;
    result.reserve(borders_.size());
    for (const auto& [a, b, length, strength] : borders_) {
      const double area = std::min(regions_[a].area, regions_[b].area);
      const double factor = std::min(1., area / large_area_) * std::sqrt(std::sqrt(area) / length);
      result.push_back((distance(regions_[a], regions_[b]) + strength / length) *
                       std::sqrt(std::sqrt(factor)));
    }
    return result;
  }

  WeightedGraph graph(const std::vector<double>& distances) const {
    std::vector<features::Link> links;
    links.reserve(borders_.size());
    for (std::size_t i = 0; i < borders_.size(); ++i)
      links.push_back(
          {borders_[i].a, borders_[i].b, features::similarity(distances[i], kSoftness)});
    return {u32(regions_.size()), std::move(links)};
  }

  bool dwarfs(u32 large, u32 small) const {
    return regions_[large].area >= kDwarfingRatio * regions_[small].area;
  }

  void contract(const Partition& partition) {
    // Parts are numbered by first appearance, so each overwrites a region that has been read.
    for (u32 region = 0, started = 0; region < regions_.size(); ++region) {
      const u32 part = partition.part_of[region];
      if (part == started)
        regions_[started++] = regions_[region];
      else
        regions_[part] += regions_[region];
    }
    regions_.resize(partition.parts);
    for (Border& border : borders_)
      std::tie(border.a, border.b) =
          std::minmax(partition.part_of[border.a], partition.part_of[border.b]);
    const auto ends = [](const Border& border) { return u64{border.a} << 32 | border.b; };
    std::ranges::stable_sort(borders_, {}, ends);
    std::vector<Border> joined;
    for (const Border& border : borders_) {
      if (border.a == border.b) continue;
      if (joined.empty() || ends(joined.back()) != ends(border))
        joined.push_back({border.a, border.b, 0, 0});
      joined.back().length += border.length;
      joined.back().strength += border.strength;
    }
    borders_ = std::move(joined);
  }

 private:
  std::vector<Appearance> regions_;
  std::vector<Border> borders_;
  double large_area_ = 0;
};

// Joins along links shorter than tau that have the top score at both ends. A far larger region is
// not asked, or a background would take in its specks at one per level.
Partition join_favourites(const Level& level, const Multilevel& settings, KeyedRandom random) {
  const std::vector<double> distances = level.distances();
  const WeightedGraph graph = level.graph(distances);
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
  return graph.components([&](u32 i) {
    const auto [a, b, weight] = graph.links()[i];
    const bool a_wants = get<2>(best[a]) == i;
    const bool b_wants = get<2>(best[b]) == i;
    return (a_wants && (b_wants || level.dwarfs(b, a))) || (b_wants && level.dwarfs(a, b));
  });
}

}  // namespace

Partition multilevel_partition(const features::FeatureGraph& graph, const Multilevel& settings,
                               KeyedRandom random) {
  Partition result{std::vector<i32>(graph.regions.size()), u32(graph.regions.size())};
  std::iota(result.part_of.begin(), result.part_of.end(), 0);
  Level level(graph);
  for (u64 depth = 0;; ++depth) {
    const Partition joined = join_favourites(level, settings, random[depth]);
    if (joined.parts == result.parts) return result;
    level.contract(joined);
    for (i32& part : result.part_of) part = joined.part_of[part];
    result.parts = joined.parts;
  }
}

}  // namespace felzen::ants
