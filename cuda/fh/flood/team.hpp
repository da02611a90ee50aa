// A Team runs flooding's phases, on a GPU or on host threads. All its members call every operation
// with the same arguments, and only `sync` orders one phase after another:
//
//   each(n, f)                    f(i) for i < n, in any order
//   each_with_lanes(n, f)         f(i, lane) for all of kLanes lanes, which may use the
//                                 collectives scan_sum, scan_max, from_lane, from_previous_lane
//                                 and first_lane
//   each_combined(n, f, g)        g of each Contribution f(i) that has a root; some with equal
//                                 roots are summed first
//   once(f)                       f() on one member
//   select(n, list, count, f)     appends each f(i) that is not kNone
//   gather<kPer>(groups, list, f, g)
//                                 appends each f(group, item, j) that has a key, for kTilePixels
//                                 items and j < kPer, and calls g on it; may drop heavier
//                                 parallel edges, and only counts those that do not fit
//   catch_up()                    from here on, a member may wait for a value that any other
//                                 member writes before its own catch_up
//   narrow()                      may shrink the team for good; false for members that leave
//   sync(phase)                   ends the phase of that name
#pragma once

#include "cuda/core/atomics.hpp"
#include "cuda/core/edge.hpp"

namespace felzen::flood {

enum class Phase { start, grid, list, horizon, tally, bucket, commit, narrow };
inline constexpr const char* kPhaseNames[] = {
    "start",  "offers and trees on the grid", "first edge list", "links and horizons", "tally",
    "bucket", "walk, commit and next edges",  "narrowing"};
inline constexpr int kPhases = sizeof kPhaseNames / sizeof *kPhaseNames;

/// Where a team adds up the clock ticks and the barriers of each phase.
struct PhaseProfile {
  i64 last_tick;
  i64 ticks[kPhases];
  u32 grid_barriers[kPhases];
};

/// What one or more candidates add to the tally of `root`.
struct Contribution {
  u32 root;
  u32 size;
  u32 count;
  u32 heaviest;
};

struct EdgeList {
  Edge* edges;
  u32* count;
  u32 capacity;
};

/// The lightest key of each pair of components in one group of edges.
struct LightestByPair {
  static constexpr u32 kSlots = 2048;  // 32 KiB, which every GPU gives a block unasked.

  u64 pair[kSlots];
  EdgeKey key[kSlots];

  FELZEN_HD void clear(u32 slot) { pair[slot] = key[slot] = kNoKey; }

  /// Returns the edge's slot, or `kNone` if it finds none nearby: a duplicate is harmless.
  FELZEN_HD u32 enter(const Edge& edge) {
    constexpr u32 kProbes = 6;
    if (edge.key == kNoKey) return kNone;
    const u64 own = unordered_pair(edge.a, edge.b);
    const u32 home = hash(own) >> 16;
    for (u32 probe = 0; probe < kProbes; ++probe) {
      const u32 slot = (home + probe) % kSlots;
      const u64 seen = atomic::compare_swap(pair + slot, kNoKey, own);
      if (seen != kNoKey && seen != own) continue;
      atomic::lower(key + slot, edge.key);
      return slot;
    }
    return kNone;
  }

  /// Once all have entered.
  FELZEN_HD bool keeps(const Edge& edge, u32 slot) const {
    return slot == kNone ? edge.key != kNoKey : key[slot] == edge.key;
  }
};

}  // namespace felzen::flood
