#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/primitives/scan.hpp"

namespace felzen {

/// Numbers by first appearance on one CPU thread. `number_of(id)` is where the number of an id's
/// set is kept, and holds `kNone` at first. `target.labels` may be `ids`.
template <class NumberOf>
void number_in_order(const i32* ids, std::size_t items, LabelTarget target, NumberOf number_of) {
  i32 next = target.start_label;
  for (std::size_t item = 0; item < items; ++item) {
    if (ids[item] < 0) {
      target.labels[item] = kMaskedLabel;
      continue;
    }
    u32& number = number_of(ids[item]);
    if (number == kNone) number = next++;
    target.labels[item] = i32(number);
  }
  *target.count = next - target.start_label;
}

/// Numbers labels by first appearance. All memory is the executor's, and nothing waits.
class Renumberer {
 public:
  explicit Renumberer(Executor& executor);

  /// Each of the `items` ids is below `id_limit`, or negative where it is masked.
  /// `target.labels` may be `ids`.
  void number(const i32* ids, u32 items, u32 id_limit, const LabelTarget& target);

  /// Gives each pixel the number of its region's group. The `regions` of `map` must be numbered by
  /// first appearance from 0, and each group is below `regions`. `target.labels` may be the map's.
  void number_groups(const LabelMap& map, const i32* group_of, u32 regions,
                     const LabelTarget& target);

  /// Gives each pixel its label's entry in `table`. `labels` may be the map's.
  void look_up(const LabelMap& map, const i32* table, i32* labels);

 private:
  Executor& executor_;
  Buffer<u32> set_;
  Buffer<u32> first_;
  Buffer<u32> rank_;
  Buffer<i32> region_labels_;
  ScanScratch scan_;
};

}  // namespace felzen
