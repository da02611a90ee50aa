#include "host/graph/merge_tree.hpp"

#include <algorithm>
#include <numeric>

namespace felzen {

MergeTree::MergeTree(u32 leaves) : parents_(leaves) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

void MergeTree::join(u32 kept, u32 gone, float cost) {
  parents_[gone] = kept;
  merges_.push_back({kept, gone, std::max(merges_.empty() ? 0 : merges_.back().height, cost)});
}

std::vector<i32> MergeTree::cut(Cut at) const {
  const auto cheap =
      std::ranges::upper_bound(merges_, at.cost, {}, &Merge::height) - merges_.begin();
  const u32 taken = std::min(u32(cheap), leaves() - std::min(at.regions, leaves()));
  std::vector<i32> labels(leaves());
  std::iota(labels.begin(), labels.end(), 0);
  // Going backwards, a kept region already knows where it ends up.
  for (u32 i = taken; i-- > 0;) labels[merges_[i].gone] = labels[merges_[i].kept];
  std::vector<i32> numbers(leaves(), -1);
  for (i32 next = 0; i32& label : labels) {
    if (numbers[label] < 0) numbers[label] = next++;
    label = numbers[label];
  }
  return labels;
}

}  // namespace felzen
