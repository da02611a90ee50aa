// The Team (see team.hpp) of a cooperative kernel: all of flooding's barriers, warp collectives
// and shared memory.
#pragma once

#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include "cuda/fh/flood/graph.hpp"
#include "cuda/fh/flood/team.hpp"

namespace felzen::flood {

class DeviceTeam {
 public:
  static constexpr u32 kThreads = kTilePixels;
  static constexpr u32 kLanes = 32;

  /// `profile` may be null.
  __device__ explicit DeviceTeam(PhaseProfile* profile) : blocks_(gridDim.x), profile_(profile) {
    if (profile) once([&] { profile->last_tick = clock64(); });
  }

  __device__ void sync(Phase phase) const {
    if (blocks_ == 1)
      __syncthreads();
    else
      cooperative_groups::this_grid().sync();
    if (!profile_) return;
    once([&] {
      const i64 now = clock64();
      profile_->ticks[int(phase)] += now - profile_->last_tick;
      profile_->grid_barriers[int(phase)] += blocks_ > 1;
      profile_->last_tick = now;
    });
  }

  /// Other blocks advance on their own, since a cooperative launch keeps all of them resident.
  __device__ static void catch_up() { __syncthreads(); }

  /// Late rounds are bound by barriers, and one block's barrier is far cheaper than the grid's.
  __device__ bool narrow() {
    if (blocks_ == 1) return true;
    sync(Phase::narrow);  // The others must have read the counters before this block runs ahead.
    blocks_ = 1;
    return blockIdx.x == 0;
  }

  template <class F>
  __device__ void once(F f) const {
    if (blockIdx.x == 0 && threadIdx.x == 0) f();
  }

  template <class F>
  __device__ void each(u32 count, F f) const {
    for (u32 i = first_of_block() + threadIdx.x; i < count; i += stride()) f(i);
  }

  template <class F>
  __device__ void each_with_lanes(u32 count, F f) const {
    for (u32 i = warp() * blocks_ + blockIdx.x; i < count; i += blocks_ * kWarps) f(i, lane());
  }

  /// Sums the lanes that share the first root in their warp, so that a huge tree does not queue
  /// every member on one address.
  template <class Produce, class Consume>
  __device__ void each_combined(u32 count, Produce produce, Consume consume) const {
    for (u32 base = first_of_block() + warp() * kLanes; base < count; base += stride()) {
      Contribution own =
          base + lane() < count ? produce(base + lane()) : Contribution{kNone, 0, 0, 0};
      const u32 leader = first_lane(own.root != kNone);
      if (leader == kLanes) continue;
      const bool shares = own.root == from_lane(own.root, leader);
      if (const u32 sharers = __popc(__ballot_sync(kAllLanes, shares)); sharers > 1) {
        const u32 size = from_lane(scan_sum(shares ? own.size : 0), kLanes - 1);
        const u32 heaviest = from_lane(scan_max(shares ? own.heaviest : 0), kLanes - 1);
        if (shares) own = {lane() == leader ? own.root : kNone, size, sharers, heaviest};
      }
      if (own.root != kNone) consume(own);
    }
  }

  template <class List, class F>
  __device__ void select(u32 count, List out, u32* out_count, F f) const {
    for (u32 base = first_of_block(); base < count; base += stride()) {
      const u32 i = base + threadIdx.x;
      const u32 value = i < count ? f(i) : kNone;
      const u32 place = reserve(value != kNone, out_count);
      if (value != kNone) out[place] = value;
    }
  }

  template <int kPer, class Produce, class Kept>
  __device__ void gather(u32 groups, EdgeList list, Produce produce, Kept kept) const {
    LightestByPair& table = pair_table();
    for (u32 group = blockIdx.x; group < groups; group += blocks_) {
      Edge edges[kPer];
      u32 slots[kPer];
      FELZEN_UNROLL
      for (int j = 0; j < kPer; ++j) edges[j] = produce(group, threadIdx.x, j);
      for (u32 i = threadIdx.x; i < LightestByPair::kSlots; i += kThreads) table.clear(i);
      __syncthreads();
      FELZEN_UNROLL
      for (int j = 0; j < kPer; ++j) slots[j] = table.enter(edges[j]);
      __syncthreads();
      u32 own = 0;
      FELZEN_UNROLL
      for (int j = 0; j < kPer; ++j) {
        if (!table.keeps(edges[j], slots[j])) edges[j].key = kNoKey;
        own += edges[j].key != kNoKey;
      }
      u32 place = reserve(own, list.count);
      FELZEN_UNROLL
      for (int j = 0; j < kPer; ++j) {
        if (edges[j].key == kNoKey || place >= list.capacity) continue;
        list.edges[place++] = edges[j];
        kept(edges[j]);
      }
    }
  }

  __device__ static u32 scan_sum(u32 value) {
    for (u32 distance = 1; distance < kLanes; distance *= 2) {
      const u32 earlier = __shfl_up_sync(kAllLanes, value, distance);
      if (lane() >= distance) value += earlier;
    }
    return value;
  }

  __device__ static u32 scan_max(u32 value) {
    for (u32 distance = 1; distance < kLanes; distance *= 2)
      value = greater(value, __shfl_up_sync(kAllLanes, value, distance));
    return value;
  }

  __device__ static u32 from_lane(u32 value, u32 source) {
    return __shfl_sync(kAllLanes, value, int(source));
  }

  __device__ static u32 from_previous_lane(u32 value, u32 for_first_lane) {
    const u32 previous = __shfl_up_sync(kAllLanes, value, 1);
    return lane() ? previous : for_first_lane;
  }

  /// `kLanes` if the condition holds on none.
  __device__ static u32 first_lane(bool condition) {
    const u32 lanes = __ballot_sync(kAllLanes, condition);
    return lanes ? __ffs(int(lanes)) - 1 : kLanes;
  }

 private:
  static constexpr u32 kAllLanes = ~0u;
  static constexpr u32 kWarps = kThreads / kLanes;
  static_assert(kWarps == kLanes, "one warp scans the totals of all");

  // Not in `gather`, whose every instantiation would get its own.
  __device__ static LightestByPair& pair_table() {
    __shared__ LightestByPair table;
    return table;
  }

  /// Claims `own` places for each thread of the block, with one global atomic.
  __device__ static u32 reserve(u32 own, u32* count) {
    __shared__ u32 by_warp[kWarps];
    const u32 through_own = scan_sum(own);
    if (lane() == kLanes - 1) by_warp[warp()] = through_own;
    __syncthreads();
    if (warp() == 0) {
      const u32 total = by_warp[lane()];
      const u32 through_warp = scan_sum(total);
      const u32 base = lane() == kLanes - 1 && through_warp ? atomic::add(count, through_warp) : 0;
      by_warp[lane()] = from_lane(base, kLanes - 1) + through_warp - total;
    }
    __syncthreads();
    const u32 place = by_warp[warp()] + through_own - own;
    __syncwarp();  // The last lane overwrites that entry in the next call.
    return place;
  }

  __device__ static u32 lane() { return threadIdx.x % kLanes; }
  __device__ static u32 warp() { return threadIdx.x / kLanes; }
  __device__ static u32 first_of_block() { return blockIdx.x * kThreads; }
  __device__ u32 stride() const { return blocks_ * kThreads; }

  u32 blocks_;
  PhaseProfile* profile_;
};

}  // namespace felzen::flood
