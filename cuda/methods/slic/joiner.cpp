#include "cuda/methods/slic/joiner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/graph/merging/agglomeration.hpp"

namespace felzen::slic {
namespace {

constexpr float kDearest = std::numeric_limits<float>::max();

// For pairs of which one has fewer than `least_area` pixels. Ward's criterion alone would keep
// slivers of their own colour, so it is multiplied by the square of the joint area.
merging::Cost joining_cost(double spatial_weight, u32 least_area) {
  return [=](const Description& regions, u32 border) {
    const auto [a, b, length] = regions.borders[border];
    const double area_a = regions.areas[a];
    const double area_b = regions.areas[b];
    if (std::min(area_a, area_b) >= least_area) return HUGE_VALF;
    double squares = 0;
    for (int i = 0; i < descriptors::kCoordinates; ++i) {
      const double step = double(regions.sums[a][i]) / area_a - double(regions.sums[b][i]) / area_b;
      squares += step * step * (i < descriptors::kX ? 1 : spatial_weight);
    }
    return float(std::min(squares * area_a * area_b * (area_a + area_b), double{kDearest}));
  };
}

/// Numbers the groups of superpixels that a mask cuts off from each other.
std::vector<i32> islands_of(const Description& regions) {
  MergeTree connected(regions.regions());
  for (const Adjacency& border : regions.borders)
    if (const u32 a = connected.find(border.a), b = connected.find(border.b); a != b)
      connected.join(a, b, 0);
  return connected.cut();
}

}  // namespace

Joiner::Joiner(Executor& executor)
    : executor_(executor), describer_(executor), renumberer_(executor), groups_(executor.space()) {}

template <class Merge>
void Joiner::join(const Job& job, const Merge& merge) {
  const Executor::Stage stage(executor_, "joining");
  const auto regions = u32(executor_.fetch(job.count));
  if (regions < 2) return;
  const LabelMap map{job.labels, job.image.width, job.image.height};
  const std::vector<i32> groups = merge(describer_.centres({map, regions}, job.image)).cut();
  renumberer_.number_groups(map, executor_.send(groups_, groups), regions, {job.labels, job.count});
}

void Joiner::join_small(const Job& job, u32 least_area) {
  join(job, [&](Description leaves) {
    return merging::agglomerate(std::move(leaves), joining_cost(job.spatial_weight, least_area),
                                {.cost = kDearest});
  });
}

void Joiner::join_surplus(const Job& job, double segments) {
  if (executor_.fetch(job.count) * 10. <= segments * 11) return;
  join(job, [&](Description leaves) {
    struct Island {
      u32 area = 0;
      u32 regions = 0;
      u32 share = 0;
    };
    const std::vector<i32> island_of = islands_of(leaves);
    std::vector<Island> islands(std::ranges::max(island_of) + 1);
    for (u32 leaf = 0; leaf < leaves.regions(); ++leaf) {
      islands[island_of[leaf]].area += leaves.areas[leaf];
      ++islands[island_of[leaf]].regions;
    }
    Cut stop;
    for (auto& [area, regions, share] : islands) {
      share = u32(std::clamp<long>(std::lround(segments * area / leaves.pixels), 1, regions));
      stop.regions += share;
    }
    return merging::agglomerate(std::move(leaves), joining_cost(job.spatial_weight, kNone), stop,
                                [&](u32 region) {
                                  Island& island = islands[island_of[region]];
                                  if (island.regions == island.share) return false;
                                  --island.regions;
                                  return true;
                                });
  });
}

}  // namespace felzen::slic
