#include <felzen/merge_tree.hpp>

#include <utility>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"

namespace felzen {

std::vector<i32> MergeTree::cut(Cut at) const {
  const auto cheap =
      std::ranges::upper_bound(merges_, at.cost, {}, &Merge::height) - merges_.begin();
  const u32 taken = std::min(u32(cheap), leaves() - std::min(at.regions, leaves()));
  std::vector<i32> labels(leaves());
  std::ranges::iota(labels, 0);
  // Going backwards, a kept region already knows where it ends up.
  for (u32 i = taken; i-- > 0;) labels[merges_[i].gone] = labels[merges_[i].kept];
  std::vector<i32> numbers(leaves(), -1);
  for (i32 next = 0; i32& label : labels) {
    if (numbers[label] < 0) numbers[label] = next++;
    label = numbers[label];
  }
  return labels;
}

std::vector<MergeTree::Link> MergeTree::linkage() const {
  MergeTree whole = *this;
  const float above_all = 2 * (merges_.empty() ? 0 : merges_.back().height) + 1;
  for (u32 leaf = 1; leaf < leaves(); ++leaf) whole.join(0, leaf, above_all);
  std::vector<u32> clusters(leaves());
  std::ranges::iota(clusters, 0);
  std::vector<u32> sizes(leaves(), 1);
  std::vector<Link> links;
  links.reserve(whole.merges_.size());
  for (const auto [kept, gone, height] : whole.merges_) {
    const auto [a, b] = std::minmax({clusters[kept], clusters[gone]});
    clusters[kept] = leaves() + u32(links.size());
    links.push_back({double(a), double(b), height, double(sizes[kept] += sizes[gone])});
  }
  return links;
}

MergeTree MergeTree::from_linkage(u32 leaves, std::span<const Link> links) {
  MergeTree tree(leaves);
  std::vector<u32> leaf_of = tree.parents_;  // `kNone` once a cluster is part of another.
  for (const Link& link : links) {
    const auto take = [&](double cluster) {
      const bool exists = cluster >= 0 && cluster < double(leaf_of.size());
      if (!exists || leaf_of[u32(cluster)] == kNone || !(link.height >= 0))
        throw InvalidInput("row " + to_text(tree.merges_.size()) + " of the linkage is not valid");
      return std::exchange(leaf_of[u32(cluster)], kNone);
    };
    const u32 kept = take(link.a);
    tree.join(kept, take(link.b), float(link.height));
    leaf_of.push_back(kept);
  }
  return tree;
}

}  // namespace felzen
