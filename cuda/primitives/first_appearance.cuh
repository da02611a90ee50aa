// Ranks sets of items by their first members, in parallel.
#pragma once

#include "cuda/core/atomics.hpp"
#include "cuda/primitives/scan.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {

struct FirstAppearance {
  u32* set;    ///< Of each item; `kNone` where it is masked.
  u32* first;  ///< The first item of each set.
  u32* rank;   ///< How many sets start before each item, and in all.

  /// The label of `item` where counting starts at `start`.
  FELZEN_HD i32 label(std::size_t item, i32 start) const {
    return set[item] == kNone ? kMaskedLabel : i32(rank[first[set[item]]]) + start;
  }
};

template <class SetOf>
struct FindFirstItems : FirstAppearance {
  SetOf set_of;

  FELZEN_HD void operator()(std::size_t item) const {
    const u32 own = set_of(u32(item));
    set[item] = own;
    // Only the start of a run can be first, so a large set's items do not queue on one address.
    if (own != kNone && (item == 0 || set_of(u32(item - 1)) != own))
      atomic::lower(first + own, u32(item));
  }
};

struct FlagFirstItems : FirstAppearance {
  u32 items;

  FELZEN_HD void operator()(std::size_t item) const {
    rank[item] = item < items && set[item] != kNone && first[set[item]] == item;
  }
};

/// Fills `arrays`. `set_of(item)` is below `sets`, or `kNone`.
template <class SetOf>
void rank_sets(Executor& executor, const FirstAppearance& arrays, u32 items, u32 sets,
               const SetOf& set_of, std::span<u8> scan_scratch) {
  executor.fill_bytes(arrays.first, 0xff, sets);
  for_each(executor, items, FindFirstItems<SetOf>{arrays, set_of});
  for_each(executor, items + 1, FlagFirstItems{arrays, items});
  exclusive_scan(executor, arrays.rank, items + 1, scan_scratch);
}

}  // namespace felzen
