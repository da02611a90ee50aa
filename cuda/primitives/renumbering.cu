#include "cuda/primitives/renumbering.hpp"

#include "cuda/primitives/first_appearance.cuh"

namespace felzen {
namespace {

struct IdOf {
  const i32* ids;

  FELZEN_HD u32 operator()(u32 item) const { return ids[item] < 0 ? kNone : u32(ids[item]); }
};

struct WriteNumbers : FirstAppearance {
  u32 items;
  LabelTarget target;

  FELZEN_HD void operator()(std::size_t item) const {
    if (item < items)
      target.labels[item] = label(item, target.start_label);
    else
      *target.count = i32(rank[items]);
  }
};

struct LookUp {
  const i32* regions;
  const i32* table;
  i32* labels;

  FELZEN_HD void operator()(std::size_t i) const {
    labels[i] = regions[i] < 0 ? kMaskedLabel : table[regions[i]];
  }
};

}  // namespace

Renumberer::Renumberer(Executor& executor)
    : executor_(executor),
      set_(executor.space()),
      first_(executor.space()),
      rank_(executor.space()),
      region_labels_(executor.space()),
      scan_(executor) {}

void Renumberer::number(const i32* ids, u32 items, u32 id_limit, const LabelTarget& target) {
  u32* const first = first_.reserve(id_limit);
  if (!executor_.on_gpu()) {
    executor_.fill_bytes(first, 0xff, id_limit);
    // On a CPU, one pass beats the four parallel ones.
    number_in_order(ids, items, target, [first](i32 id) -> u32& { return first[id]; });
    return;
  }
  const FirstAppearance arrays{set_.reserve(items), first, rank_.reserve(items + 1)};
  rank_sets(executor_, arrays, items, id_limit, IdOf{ids}, scan_.reserve(items + 1));
  for_each(executor_, items + 1, WriteNumbers{arrays, items, target});
}

void Renumberer::number_groups(const LabelMap& map, const i32* group_of, u32 regions,
                               const LabelTarget& target) {
  i32* const table = region_labels_.reserve(regions);
  number(group_of, regions, regions, {table, target.count, target.start_label});
  look_up(map, table, target.labels);
}

void Renumberer::look_up(const LabelMap& map, const i32* table, i32* labels) {
  for_each(executor_, map.pixels(), LookUp{map.labels, table, labels});
}

}  // namespace felzen
