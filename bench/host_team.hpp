// The Team (see cuda/fh/flood/team.hpp) of the host executor: real threads, which take each phase's
// indices in a shuffled order.
#pragma once

#include <barrier>
#include <memory>
#include <numeric>

#include "bench/host_flood.hpp"
#include "cuda/fh/flood/pass.hpp"

namespace felzen::bench {

class HostTeam {
 public:
  static constexpr u32 kLanes = 1;

  /// Counts in `work` what a GPU's team would do.
  HostTeam(u32 rank, u32 size, u32 seed, std::barrier<>& barrier, Work& work)
      : rank_(rank), size_(size), seed_(seed), barrier_(barrier), work_(work) {}

  void sync(flood::Phase /*phase*/) {
    once([&] { work_.grid_barriers += !narrowed_; });
    barrier_.arrive_and_wait();
  }
  static void catch_up() {}
  bool narrow() {
    if (!narrowed_) sync(flood::Phase::narrow);
    return narrowed_ = true;
  }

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

  template <class List, class F>
  void select(u32 count, List out, u32* out_count, F f) {
    each(count, [&](u32 i) {
      if (const u32 value = f(i); value != kNone) out[atomic::add(out_count, 1u)] = value;
    });
  }

  template <int kPer, class Produce, class Kept>
  void gather(u32 groups, flood::EdgeList list, Produce produce, Kept kept) {
    constexpr u32 kEdges = flood::kTilePixels * kPer;
    once([&] { work_.gathered_edges += u64{groups} * kEdges; });
    for (u32 group = rank_; group < groups; group += size_) {
      Edge edges[kEdges];
      u32 slots[kEdges];
      for (u32 slot = 0; slot < flood::LightestByPair::kSlots; ++slot) table_->clear(slot);
      for (u32 i = 0; i < kEdges; ++i) {
        edges[i] = produce(group, i / kPer, i % kPer);
        slots[i] = table_->enter(edges[i]);
      }
      for (u32 i = 0; i < kEdges; ++i) {
        if (!table_->keeps(edges[i], slots[i])) continue;
        const u32 place = atomic::add(list.count, 1u);
        if (place >= list.capacity) continue;
        list.edges[place] = edges[i];
        kept(edges[i]);
      }
    }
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
  Work& work_;
  bool narrowed_ = false;
  std::unique_ptr<flood::LightestByPair> table_ = std::make_unique<flood::LightestByPair>();
};

}  // namespace felzen::bench
