#include <felzen/merge_tree.hpp>

#include "host/graph/ancestry.hpp"
#include "host/methods/merge_settings.hpp"

namespace felzen {

Segmentation Hierarchy::cut(Cut at) const {
  std::vector<i32> labels(leaves.size());
  Result result = cut(at, {labels.data(), width, height});
  return {std::move(result), std::move(labels)};
}

Result Hierarchy::cut(Cut at, const LabelView& host_labels) const {
  validate(host_labels);
  if (host_labels.memory != Memory::host || host_labels.pixels() != std::ssize(leaves))
    throw InvalidInput("a cut needs labels of the image's size, in host memory");
  if (!(at.cost >= 0)) throw InvalidInput("a cut's cost must be a number from 0 up");
  std::vector<i32> table = tree.cut(at);
  Result result{table.empty() ? 0 : std::ranges::max(table) + 1, range, warning};
  for (i32& label : table) label += start_label;
  table.insert(table.begin(), kMaskedLabel);
  std::ranges::transform(leaves, host_labels.data, [&](i32 leaf) { return table[leaf + 1]; });
  if (result.warning.empty() && at.cost == HUGE_VAL)
    result.warning = merging::missed_target(int(at.regions), result.segments);
  return result;
}

std::vector<float> Hierarchy::boundary_strength() const {
  const Ancestry ancestry(tree);
  std::vector<float> strength(leaves.size());
  const auto meet = [&](std::size_t pixel, std::size_t other) {
    if (leaves[pixel] == leaves[other] || leaves[pixel] < 0 || leaves[other] < 0) return;
    const u32 merge = ancestry.merge_of(leaves[pixel], leaves[other]);
    if (merge != kNone) strength[pixel] = std::max(strength[pixel], tree.merges()[merge].height);
  };
  for (std::size_t row = 0; row < leaves.size(); row += width)
    for (std::size_t pixel = row; pixel + 1 < row + width; ++pixel) meet(pixel, pixel + 1);
  for (std::size_t pixel = 0; pixel + width < leaves.size(); ++pixel) meet(pixel, pixel + width);
  return strength;
}

}  // namespace felzen
