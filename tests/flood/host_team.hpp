// The Team (see cuda/flood/pass.hpp) of the host executor: real threads, which take each phase's
// indices in a shuffled order.
#pragma once

#include <barrier>
#include <numeric>

#include "cuda/flood/pass.hpp"

namespace felzen::test {

class HostTeam {
 public:
  static constexpr u32 kLanes = 1;

  HostTeam(u32 rank, u32 size, u32 seed, std::barrier<>& barrier)
      : rank_(rank), size_(size), seed_(seed), barrier_(barrier) {}

  void sync() { barrier_.arrive_and_wait(); }
  static bool narrow_to(u32 /*work*/) { return true; }

  template <class F>
  void once(F f) const {
    if (rank_ == 0) f();
  }

  /// Shuffles runs of indices, which keeps large images within reach of the caches.
  template <class F>
  void each(u32 count, F f) {
    const u32 run = count < 100000 ? 1 : 61;
    const u32 runs = divide_up(count, run);
    u64 step = hash(++seed_) | 1;
    while (runs && std::gcd(step, u64{runs}) != 1) ++step;
    for (u64 i = rank_; i < runs; i += size_) {
      const auto first = u32((i + 1) * step % runs) * run;
      for (u32 j = first; j < lesser(first + run, count); ++j) f(j);
    }
  }

  template <class F>
  void each_with_lanes(u32 count, F f) {
    each(count, [&](u32 i) { f(i, 0); });
  }

  template <class Produce, class Consume>
  void each_combined(u32 count, Produce produce, Consume consume) {
    each(count, [&](u32 i) {
      if (const flood::Contribution own = produce(i); own.root != kNone) consume(own);
    });
  }

  template <class F>
  void select(u32 count, u32* out, u32* out_count, F f) {
    each(count, [&](u32 i) {
      if (const u32 value = f(i); value != kNone) out[atomic::add(out_count, 1u)] = value;
    });
  }

  template <int kPer, class Produce, class Kept>
  void gather(u32 groups, flood::EdgeList list, Produce produce, Kept kept) {
    each(groups * flood::kTilePixels * kPer, [&](u32 i) {
      const u32 item = i / kPer;
      const Edge edge = produce(item / flood::kTilePixels, item % flood::kTilePixels, i % kPer);
      if (edge.key == kNoKey) return;
      const u32 place = atomic::add(list.count, 1u);
      if (place >= list.capacity) return;
      list.edges[place] = edge;
      kept(edge);
    });
  }

  static u32 scan_sum(u32 value) { return value; }
  static u32 scan_max(u32 value) { return value; }
  static u32 from_lane(u32 value, u32 /*source*/) { return value; }
  static u32 from_previous_lane(u32 /*value*/, u32 for_first_lane) { return for_first_lane; }
  static u32 first_lane(bool condition) { return condition ? 0 : kLanes; }

 private:
  u32 rank_;
  u32 size_;
  u32 seed_;
  std::barrier<>& barrier_;
};

}  // namespace felzen::test
