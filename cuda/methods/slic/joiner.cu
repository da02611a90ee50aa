#include "cuda/methods/slic/joiner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "cuda/primitives/region_walks.cuh"
#include "host/graph/merging/agglomeration.hpp"

namespace felzen::slic {
namespace {

enum Sum { kL, kA, kB, kX, kY, kCount, kSums };
using Sums = std::array<u64, kSums>;

constexpr float kDearest = std::numeric_limits<float>::max();

struct SumRun {
  PixelMap<Lab> image;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u64 sums[kSums] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      const int terms[kSums] = {pixel.l(), pixel.a(), pixel.b(), x, y, 1};
      for (int i = 0; i < kSums; ++i) sums[i] += terms[i];
    }
    for (int i = 0; i < kSums; ++i) tally.add(i, sums[i]);
  }
};

// For pairs of which one has fewer than `least_area` pixels. Ward's criterion alone would keep
// slivers of their own colour, so it is multiplied by the square of the joint area.
class JoiningCost final : public merging::CostModel {
 public:
  JoiningCost(std::vector<Sums> sums, double spatial_weight, u64 least_area)
      : sums_(std::move(sums)), spatial_weight_(spatial_weight), least_area_(least_area) {}

  float cost(u32 /*border*/, u32 a, u32 b) const override {
    if (std::min(sums_[a][kCount], sums_[b][kCount]) >= least_area_) return HUGE_VALF;
    const auto area_a = double(sums_[a][kCount]);
    const auto area_b = double(sums_[b][kCount]);
    double squares = 0;
    for (int i = 0; i < kCount; ++i) {
      const double step = double(sums_[a][i]) / area_a - double(sums_[b][i]) / area_b;
      squares += step * step * (i < kX ? 1 : spatial_weight_);
    }
    return float(std::min(squares * area_a * area_b * (area_a + area_b), double{kDearest}));
  }

  void join_regions(u32 kept, u32 gone) override {
    for (int i = 0; i < kSums; ++i) sums_[kept][i] += sums_[gone][i];
  }
  void join_borders(u32 /*kept*/, u32 /*gone*/, bool /*reversed*/) override {}

 private:
  std::vector<Sums> sums_;
  double spatial_weight_;
  u64 least_area_;
};

/// Superpixels that a mask cuts off from all others, numbered among themselves.
struct Island {
  std::vector<i32> members;
  std::vector<Sums> sums;
  RegionGraph graph;
  u32 area = 0;
};

std::map<i32, Island> islands_of(const RegionGraph& graph, const std::vector<Sums>& sums) {
  merging::Groups connected(graph);
  for (const Adjacency& border : graph.borders) {
    const u32 a = connected.find(border.a);
    const u32 b = connected.find(border.b);
    if (a != b) connected.join(std::min(a, b), std::max(a, b));
  }
  const std::vector<i32> roots = connected.roots();
  std::map<i32, Island> islands;
  std::vector<i32> places;
  for (u32 region = 0; region < graph.regions(); ++region) {
    Island& island = islands[roots[region]];
    places.push_back(i32(island.members.size()));
    island.members.push_back(i32(region));
    island.sums.push_back(sums[region]);
    island.graph.areas.push_back(graph.areas[region]);
    island.area += graph.areas[region];
  }
  for (const auto& [a, b, length] : graph.borders)
    islands[roots[a]].graph.borders.push_back({places[a], places[b], length});
  return islands;
}

}  // namespace

Joiner::Joiner(Executor& executor)
    : executor_(executor),
      graphs_(executor),
      renumberer_(executor),
      sums_(executor.space()),
      groups_(executor.space()) {}

template <class Group>
void Joiner::join(const Job& job, const Group& group) {
  const Executor::Stage stage(executor_, "joining");
  const auto regions = u32(executor_.fetch(job.count));
  if (regions < 2) return;
  const LabelMap map{job.labels, job.image.width, job.image.height};
  const u64* const sums = tally_regions(executor_, map, regions, kSums, sums_, SumRun{job.image});
  const std::vector<i32> groups = group(
      graphs_.build(map, regions), executor_.fetch(reinterpret_cast<const Sums*>(sums), regions));
  renumberer_.number_groups(map, executor_.send(groups_, groups), regions, {job.labels, job.count});
}

void Joiner::join_small(const Job& job, u32 least_area) {
  join(job, [&](const RegionGraph& graph, std::vector<Sums> sums) {
    JoiningCost model(std::move(sums), job.spatial_weight, least_area);
    return merging::agglomerate(graph, model, 1, kDearest);
  });
}

void Joiner::join_surplus(const Job& job, double segments) {
  if (executor_.fetch(job.count) * 10. <= segments * 11) return;
  join(job, [&](const RegionGraph& graph, const std::vector<Sums>& sums) {
    double unmasked = 0;
    for (const u32 area : graph.areas) unmasked += area;
    std::vector<i32> groups(graph.regions());
    for (auto& [root, island] : islands_of(graph, sums)) {
      const auto share = u32(std::max(1L, std::lround(segments * island.area / unmasked)));
      JoiningCost model(std::move(island.sums), job.spatial_weight, ~u64{0});
      const std::vector<i32> joined = merging::agglomerate(island.graph, model, share, kDearest);
      for (std::size_t i = 0; i < joined.size(); ++i)
        groups[island.members[i]] = island.members[joined[i]];
    }
    return groups;
  });
}

}  // namespace felzen::slic
