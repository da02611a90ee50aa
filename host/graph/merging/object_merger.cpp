#include "host/graph/merging/object_merger.hpp"

#include "host/graph/merging/object_cost.hpp"

namespace felzen::merging {
namespace {

constexpr u32 kMostFittedMerges = 1200;

float ward_cost(const Description& regions, u32 border) {
  constexpr double kNoise = 4;  // Lets flat areas merge by size.
  const auto [a, b, length] = regions.borders[border];
  double squares = kNoise;
  for (int c = descriptors::Centres::kL; c <= descriptors::Centres::kB; ++c) {
    const double apart =
        regions.sums[a][c] / regions.areas[a] - regions.sums[b][c] / regions.areas[b];
    squares += apart * apart;
  }
  return float(squares * reduced_area(regions.areas[a], regions.areas[b]));
}

/// The regions of a tree, without those that have no neighbour left, of which a mask may leave
/// many.
struct Groups {
  Groups(MergeTree& tree, MergeTree& areas) : of_leaf(tree.leaves(), kMaskedLabel) {
    std::vector<u32> regions_in_area(tree.leaves());
    for (u32 leaf = 0; leaf < tree.leaves(); ++leaf)
      regions_in_area[areas.find(leaf)] += tree.find(leaf) == leaf;
    for (u32 leaf = 0; leaf < tree.leaves(); ++leaf) {
      if (regions_in_area[areas.find(leaf)] < 2) continue;
      i32& group = of_leaf[tree.find(leaf)];
      if (group < 0) {
        group = i32(a_leaf.size());
        a_leaf.push_back(leaf);
      }
      of_leaf[leaf] = group;
    }
  }

  std::vector<i32> of_leaf;
  std::vector<u32> a_leaf;
};

}  // namespace

MergeTree ObjectMerger::merge(const LabelMap& map, u32 regions, const PixelMap<Lab>& image) {
  if (regions <= kMostFittedMerges) return merge_few(map, regions, image);
  Description leaves = describer_.describe(map, regions, descriptors::Centres{image});
  MergeTree areas(regions);
  for (const Adjacency& pair : leaves.borders) areas.join(pair.a, pair.b);
  if (areas.merges().empty()) return areas;
  MergeTree lower = merge_greedily(std::move(leaves), ward_cost,
                                   {.regions = areas.regions() + kMostFittedMerges});

  const Groups groups(lower, areas);
  renumberer_.look_up(map, executor_.send(table_, groups.of_leaf), groups_.reserve(map.pixels()));
  const MergeTree upper =
      merge_few({groups_.data(), map.width, map.height}, u32(groups.a_leaf.size()), image);

  // Ward's costs are scaled to end below the first fitted one.
  MergeTree whole(regions);
  for (const MergeTree::Merge& merge : lower.merges())
    whole.join(merge.kept, merge.gone,
               merge.height / lower.merges().back().height * upper.merges().front().height / 2);
  for (const MergeTree::Merge& merge : upper.merges())
    whole.join(groups.a_leaf[merge.kept], groups.a_leaf[merge.gone], merge.height);
  return whole;
}

MergeTree ObjectMerger::merge_few(const LabelMap& map, u32 regions, const PixelMap<Lab>& image) {
  const descriptors::Objects descriptor{image, pyramid_.build(image)};
  Description leaves = describer_.describe(map, regions, descriptor);
  const ObjectCost cost(leaves, descriptor);
  return merge_greedily(std::move(leaves), cost, {});
}

}  // namespace felzen::merging
