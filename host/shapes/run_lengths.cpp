// COCO counts runs down the columns. Transposing would miss the cache, so the places where a column
// changes are found row by row, and only those are sorted.
#include <felzen/shapes.hpp>

#include <numeric>

#include "host/base/radix_sort.hpp"
#include "host/shapes/host_labels.hpp"

namespace felzen {
namespace {

/// A run within one column.
struct Run {
  i32 label;
  u32 x;
  u32 y;
  u32 length;
};

// By label, then column, then row.
std::vector<Run> runs_of(const ConstLabelView& labels) {
  std::vector<Run> runs;
  std::vector<u32> tops(labels.width);
  const auto end_run = [&](u32 x, u32 y, i32 label) {
    if (label >= 0) runs.push_back({label, x, tops[x], y - tops[x]});
    tops[x] = y;
  };
  const i32* above = labels.data;
  for (int y = 1; y < labels.height; ++y, above += labels.width)
    for_each_difference(above, above + labels.width, labels.width,
                        [&](int x) { end_run(x, y, above[x]); });
  for (int x = 0; x < labels.width; ++x) end_run(x, labels.height, above[x]);
  sort_by_halves(runs, [](const Run& run) { return u64(run.label) << 32 | run.x; });
  return runs;
}

/// Spells counts as pycocotools does: from the fourth on, less the one before the last, in signed
/// groups of five bits.
class Counts {
 public:
  explicit Counts(std::string& text) : text_(text) {}

  void add(i64 count) {
    i64& earlier = last_two_[added_ % 2];
    i64 rest = added_++ > 2 ? count - earlier : count;
    earlier = count;
    for (bool more = true; more;) {
      const i64 group = rest & 31;
      rest >>= 5;
      more = rest != (group & 16 ? -1 : 0);
      text_ += char('0' + group + (more ? 32 : 0));
    }
  }

 private:
  std::string& text_;
  i64 last_two_[2] = {};
  std::size_t added_ = 0;
};

RunLengthMask encode(std::span<const Run> runs, const ConstLabelView& labels) {
  RunLengthMask mask{.label = runs[0].label, .x = int(runs[0].x), .y = labels.height};
  const auto start_of = [&](const Run& run) { return i64{run.x} * labels.height + run.y; };
  Counts counts(mask.counts);
  i64 begin = start_of(runs[0]);
  i64 end = begin;
  int bottom = 0;
  counts.add(begin);
  for (const Run& run : runs) {
    if (start_of(run) != end) {  // Otherwise it continues the run before.
      counts.add(end - begin);
      counts.add((begin = start_of(run)) - end);
    }
    end = start_of(run) + run.length;
    mask.area += run.length;
    mask.y = std::min(mask.y, int(run.y));
    bottom = std::max(bottom, int(run.y + run.length));
  }
  counts.add(end - begin);
  if (end < labels.pixels()) counts.add(labels.pixels() - end);
  mask.width = int(runs.back().x) - mask.x + 1;
  mask.height = bottom - mask.y;
  return mask;
}

}  // namespace

std::vector<RunLengthMask> encode_masks(const ConstLabelView& labels) {
  validate_on_host(labels);
  const std::vector<Run> runs = runs_of(labels);
  std::vector<RunLengthMask> masks;
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::ranges::upper_bound(first, runs.end(), first->label, {}, &Run::label);
    masks.push_back(encode({std::exchange(first, end), end}, labels));
  }
  return masks;
}

// A proposal is a row of leaves, so its runs are a stretch of theirs.
std::vector<RunLengthMask> encode_masks(const Proposals& proposals) {
  if (proposals.extents.size() != proposals.boxes.size())
    throw InvalidInput("masks were not asked for");
  std::vector<u32> pending(proposals.extents.size());
  std::ranges::iota(pending, 0);
  radix_sort(pending, [&](u32 i) { return proposals.extents[i].order; });
  std::vector<RunLengthMask> masks(pending.size());
  std::vector<Run> by_leaf;
  for (u32 listed = kNone; const u32 i : pending) {
    const auto [map, order, begin, end] = proposals.extents[i];
    const ConstLabelView leaves{proposals.maps[map].data(), proposals.width, proposals.height};
    if (std::exchange(listed, order) != order) {
      by_leaf = runs_of(leaves);
      for (Run& run : by_leaf) run.label = i32(proposals.orders[order][run.label]);
      radix_sort(by_leaf, [](const Run& run) { return u32(run.label); });
    }
    std::vector runs(std::ranges::lower_bound(by_leaf, i32(begin), {}, &Run::label),
                     std::ranges::lower_bound(by_leaf, i32(end), {}, &Run::label));
    radix_sort(runs, [&](const Run& run) { return run.x * u32(leaves.height) + run.y; });
    masks[i] = encode(runs, leaves);
    masks[i].label = i32(i);
  }
  return masks;
}

}  // namespace felzen
