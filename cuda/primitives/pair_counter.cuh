// Sums values by pairs of labels, in a hash table on the executor's device.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "cuda/core/atomics.hpp"
#include "cuda/runtime/for_each.cuh"
#include "host/base/radix_sort.hpp"

namespace felzen {

/// All zero while empty.
struct PairSlot {
  u64 key_plus_one;
  u64 count;

  FELZEN_HD bool used() const { return key_plus_one != 0; }
  FELZEN_HD u32 first() const { return u32((key_plus_one - 1) >> 32); }
  FELZEN_HD u32 second() const { return u32(key_plus_one - 1); }
};

struct PairTable {
  struct Status {
    u64 pairs;
    u64 overflowed;
  };
  PairSlot* slots;
  u64 capacity;
  Status* status;
  bool shared;

  FELZEN_HD void add(u32 first, u32 second, u64 count) const {
    constexpr int kMostProbes = 128;
    const u64 key = (u64{first} << 32 | second) + 1;
    u64 at = u64{hash(u64{hash(key)} + key)} * capacity >> 32;
    for (int probe = 0; probe < kMostProbes; ++probe, at = at + 1 == capacity ? 0 : at + 1) {
      u64 seen = atomic::load(&slots[at].key_plus_one);
      if (seen == 0) seen = atomic::compare_swap(&slots[at].key_plus_one, u64{0}, key);
      if (seen == 0) atomic::add(&status->pairs, u64{1}, shared);
      if (seen == 0 || seen == key) {
        atomic::add(&slots[at].count, count, shared);
        return;
      }
      if (probe > 8 && atomic::load(&status->overflowed)) return;
    }
    atomic::store(&status->overflowed, u64{1});
  }
};

class PairCounter {
 public:
  explicit PairCounter(Executor& executor)
      : executor_(executor),
        slots_(executor.space()),
        listed_(executor.space()),
        status_(executor.space()) {}

  /// Calls `fill(table)`, and again with a larger table if that overflows. Waits, and returns the
  /// used slots in the executor's memory, in any order.
  template <class Fill>
  std::span<const PairSlot> count(const Fill& fill) {
    constexpr u64 kLeastCapacity = 1024;
    constexpr u64 kMostCapacity = kNone;
    PairTable table{nullptr, std::clamp(4 * pairs_, kLeastCapacity, kMostCapacity),
                    status_.reserve(1), executor_.concurrent()};
    for (;; table.capacity = std::min(8 * table.capacity, kMostCapacity)) {
      table.slots = slots_.reserve(table.capacity);
      executor_.fill_bytes(table.slots, 0, table.capacity);
      executor_.fill_bytes(table.status, 0, 1);
      fill(table);
      const PairTable::Status status = executor_.fetch(table.status);
      pairs_ = status.pairs;
      if (!status.overflowed) break;
    }
    executor_.fill_bytes(table.status, 0, 1);
    for_each(executor_, table.capacity, ListUsed{table, listed_.reserve(table.capacity)});
    return {listed_.data(), pairs_};
  }

  /// The same on the host, by first and then second label.
  template <class Fill>
  std::vector<PairSlot> count_sorted(const Fill& fill) {
    const std::span<const PairSlot> resident = count(fill);
    std::vector<PairSlot> pairs = executor_.fetch(resident.data(), resident.size());
    sort_by_halves(pairs, [](const PairSlot& pair) { return pair.key_plus_one; });
    return pairs;
  }

  struct ListUsed {
    PairTable table;
    PairSlot* out;

    FELZEN_HD void operator()(std::size_t i) const {
      if (table.slots[i].used())
        out[atomic::add(&table.status->pairs, u64{1}, table.shared)] = table.slots[i];
    }
  };

 private:
  Executor& executor_;
  Buffer<PairSlot> slots_;
  Buffer<PairSlot> listed_;
  Buffer<PairTable::Status> status_;
  u64 pairs_ = 16384;  // The last count, which sizes the next table.
};

}  // namespace felzen
