#include "cuda/methods/slic/joiner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/graph/merging/greedy.hpp"

namespace felzen::slic {
namespace {

using descriptors::Centres;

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
    for (int i = 0; i < Centres::kSums; ++i) {
      const double step = regions.sums[a][i] / area_a - regions.sums[b][i] / area_b;
      squares += step * step * (i < Centres::kX ? 1 : spatial_weight);
    }
    return float(std::min(squares * area_a * area_b * (area_a + area_b), double{kDearest}));
  };
}

/// Superpixels that a mask cuts off from all others.
struct Island {
  u32 area = 0;
  i64 surplus = 0;  ///< Of superpixels over its share.
};

}  // namespace

Joiner::Joiner(Executor& executor)
    : executor_(executor), describer_(executor), renumberer_(executor), groups_(executor.space()) {}

template <class Merge>
void Joiner::join(const Job& job, const Merge& merge) {
  const Executor::Stage stage(executor_, "joining");
  const auto regions = u32(executor_.fetch(job.count));
  if (regions < 2) return;
  const LabelMap map{job.labels, job.image.width, job.image.height};
  const std::vector<i32> groups =
      merge(describer_.describe(map, regions, Centres{job.image})).cut();
  renumberer_.number_groups(map, executor_.send(groups_, groups), regions, {job.labels, job.count});
}

void Joiner::join_small(const Job& job, u32 least_area) {
  join(job, [&](Description leaves) {
    return merging::merge_greedily(std::move(leaves), joining_cost(job.spatial_weight, least_area),
                                   {.cost = kDearest});
  });
}

void Joiner::join_surplus(const Job& job, double segments) {
  if (executor_.fetch(job.count) * 10. <= segments * 11) return;
  join(job, [&](Description leaves) {
    MergeTree connected(leaves.regions());
    for (const Adjacency& border : leaves.borders) connected.join(border.a, border.b);
    const std::vector<i32> island_of = connected.cut();
    std::vector<Island> islands(connected.regions());
    for (u32 leaf = 0; leaf < leaves.regions(); ++leaf) {
      islands[island_of[leaf]].area += leaves.areas[leaf];
      ++islands[island_of[leaf]].surplus;
    }
    Cut stop{.regions = leaves.regions()};
    for (auto& [area, surplus] : islands) {
      surplus -= std::clamp<i64>(std::llround(segments * area / leaves.pixels), 1, surplus);
      stop.regions -= u32(surplus);
    }
    return merging::merge_greedily(
        std::move(leaves), joining_cost(job.spatial_weight, kNone), stop,
        [&](u32 region) { return islands[island_of[region]].surplus-- > 0; });
  });
}

}  // namespace felzen::slic
