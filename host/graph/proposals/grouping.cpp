#include "host/graph/proposals/grouping.hpp"

#include <ranges>

#include "cuda/regions/colour_spaces.hpp"
#include "host/base/vectorised.hpp"
#include "host/graph/ancestry.hpp"
#include "host/graph/merging/greedy.hpp"

namespace felzen::proposals {
namespace {

using descriptors::Parts;

FELZEN_VECTORISED float unlikeness(Strategy strategy, const Description& regions, u32 border) {
  const auto [a, b, length] = regions.borders[border];
  const auto apart = [&](u32 channel) {
    return greater(1 - regions.histograms.mean_overlap<3>(a, b, channel), 0.f);
  };
  const auto area = float(regions.areas[a] + regions.areas[b]);
  float sum = 0;
  if (strategy.colour) sum += apart(Parts::kColour);
  if (strategy.texture) sum += apart(Parts::kTexture);
  if (strategy.size) sum += area / float(regions.pixels);
  if (strategy.fill)
    sum +=
        (float(around(regions.boxes[a], regions.boxes[b]).area()) - area) / float(regions.pixels);
  return sum / float(strategy.colour + strategy.texture + strategy.size + strategy.fill);
}

}  // namespace

void group(Description leaves, Grouping& grouping) {
  const u32 count = leaves.regions();
  std::vector<Group>& groups = grouping.groups;
  groups.reserve(2 * std::size_t{count});
  for (u32 leaf = 0; leaf < count; ++leaf)
    groups.push_back({.box = leaves.boxes[leaf], .area = leaves.areas[leaf], .depth = count});
  const std::vector<Adjacency> borders = leaves.borders;
  const Sums contrasts = std::exchange(leaves.border_sums, {});
  const MergeTree tree = merging::merge_greedily(
      std::move(leaves), std::bind_front(unlikeness, grouping.strategy), {});

  const Ancestry ancestry(tree);
  std::vector<Contrast> closed(tree.merges().size());
  for (u32 i = 0; i < borders.size(); ++i) {
    const Contrast contrast{float(borders[i].length), float(contrasts[i][Parts::kLight]),
                            float(contrasts[i][Parts::kChroma])};
    groups[borders[i].a].outline.add(contrast);
    groups[borders[i].b].outline.add(contrast);
    closed[ancestry.merge_of(borders[i].a, borders[i].b)].add(contrast);
  }

  std::vector<u32> group_of(count);
  std::ranges::iota(group_of, 0);
  std::vector<std::pair<u32, u32>> parts;
  for (const auto& [merge, border] : std::views::zip(tree.merges(), closed)) {
    const auto [a, b] = parts.emplace_back(group_of[merge.kept], group_of[merge.gone]);
    Group joint{.box = around(groups[a].box, groups[b].box),
                .area = groups[a].area + groups[b].area,
                .leaves = groups[a].leaves + groups[b].leaves,
                .depth = u32(closed.size() + 1 - parts.size()),
                .larger_part = greater(groups[a].area, groups[b].area),
                .birth = merge.height,
                .inside = border};
    joint.outline.add(border, -2);
    for (Group* part : {&groups[a], &groups[b]}) {
      joint.outline.add(part->outline);
      joint.inside.add(part->inside);
      part->death = merge.height;
      part->parent_area = joint.area;
    }
    group_of[merge.kept] = u32(groups.size());
    groups.push_back(joint);
  }

  for (u32 next = 0; Group& root : groups)
    if (root.parent_area == 0) root.begin = std::exchange(next, next + root.leaves);
  for (std::size_t i = parts.size(); i-- > 0;) {
    const auto [a, b] = parts[i];
    groups[a].begin = groups[count + i].begin;
    groups[b].begin = groups[a].begin + groups[a].leaves;
  }
  for (u32 leaf = 0; leaf < count; ++leaf) grouping.order.push_back(groups[leaf].begin);
}

}  // namespace felzen::proposals
