// Decides the trees in which the merge rule may refuse a candidate, by binning their weights.
#pragma once

#include <cmath>

#include "cuda/core/atomics.hpp"
#include "cuda/fh/flood/state.hpp"

namespace felzen::flood {

/// In the size of a split tree's outcome, until its walk is done. Real sizes are below it.
inline constexpr u32 kAwaitsWalk = u32{1} << 30;

/// Waits for the walk where there is one, so that walking needs no barrier of its own.
FELZEN_HD Node final_outcome(const State& state, u32 x) {
  const auto* const cell = reinterpret_cast<const u64*>(state.outcome + x);
  const auto seen = bit_cast<Node>(atomic::load_cached(cell));
  if (!seen.is_root() || seen.size() < kAwaitsWalk) return seen;
  return bit_cast<Node>(atomic::load_unless(cell, bit_cast<u64>(seen)));
}

/// Works on tallied trees: a root's `outcome` has all its candidates joined, and its node has the
/// weight of its own lightest edge.
template <class Team>
struct Splits {
  const State& state;
  Counters& counters;
  MainRule rule;
  NodeList roots;
  u32 buckets_per_member;

  /// Bucket 0 holds exactly the root's own weight and always joins, so a walk makes progress.
  FELZEN_HD void add_to_bucket(u32 x) const {
    const Node claim = state.outcome[x];
    if (claim.is_root()) return;
    const auto root = u32(claim.link);
    const Node all = all_joined(root);
    const u32 first = state.nodes[root].internal;
    // If the heaviest passes the tightest threshold that could arise, all pass.
    if (bit_cast<float>(all.internal) <= rule.threshold(first, all.size())) return;
    const u32 count = bucket_count(root);
    const u32 start = first_bucket(root, count);
    if (!fits(start, count)) {
      state.outcome[x] = state.nodes[x];
      return;
    }
    const float share = spread(first, claim.internal) / spread(first, all.internal);
    const u32 rest = count - 2;
    const u32 index =
        claim.internal == first ? 0 : 1 + lesser(u32(fminf(share, 1.f) * float(rest)), rest);
    Bucket& bucket = state.buckets[start + index];
    atomic::raise(&bucket.lightest_complement, ~claim.internal);
    atomic::raise(&bucket.heaviest, claim.internal);
    atomic::add(&bucket.size, state.nodes[x].size());
  }

  /// Takes buckets in order, a lane each. A refused gap into a bucket freezes the root; a bucket
  /// that may hide one inside only ends the round for this tree. So does a full pool, at once.
  FELZEN_HD void walk_buckets(u32 root, u32 lane) const {
    // Once the first lane has stored the outcome, other threads may change what it reads here.
    const auto shared = [&](u32 value) { return Team::from_lane(value, 0); };
    const u32 start = shared(lane == 0 ? state.link[root] & ~kAllotted : 0);
    const u32 wanted = shared(lane == 0 ? bucket_count(root) : 0);
    const u32 count = fits(start, wanted) ? wanted : 0;
    u32 size = shared(lane == 0 ? state.nodes[root].size() : 0);
    u32 internal = shared(lane == 0 ? state.nodes[root].internal : 0);
    u32 frozen = 0;
    for (u32 base = 0; base < count; base += Team::kLanes) {
      const u32 index = base + lane;
      const Bucket bucket = index < count ? state.buckets[start + index] : Bucket{};
      const u32 lightest = ~bucket.lightest_complement;
      const u32 size_after = size + Team::scan_sum(bucket.size);
      const u32 size_before = size_after - bucket.size;
      const u32 internal_after = greater(internal, Team::scan_max(bucket.heaviest));
      const u32 internal_before = Team::from_previous_lane(internal_after, internal);
      const bool refused = bucket.size && index &&
                           bit_cast<float>(lightest) > rule.threshold(internal_before, size_before);
      const bool unproven =
          bucket.size && bit_cast<float>(bucket.heaviest) > rule.threshold(lightest, size_after);
      if (const u32 stop = Team::first_lane(refused || unproven); stop < Team::kLanes) {
        size = Team::from_lane(size_before, stop);
        internal = Team::from_lane(internal_before, stop);
        frozen = Team::from_lane(refused ? Node::kFrozen : 0, stop);
        break;
      }
      size = Team::from_lane(size_after, Team::kLanes - 1);
      internal = Team::from_lane(internal_after, Team::kLanes - 1);
    }
    if (lane == 0)
      atomic::store(reinterpret_cast<u64*>(state.outcome + root),
                    bit_cast<u64>(Node::root(size, internal | frozen)));
    for (u32 index = lane; index < count; index += Team::kLanes) state.buckets[start + index] = {};
  }

 private:
  static constexpr u32 kAllotted = u32{1} << 31;

  FELZEN_HD static float spread(u32 from, u32 to) {
    return bit_cast<float>(to) - bit_cast<float>(from);
  }

  FELZEN_HD Node all_joined(u32 root) const {
    const Node all = state.outcome[root];
    return Node::root(all.size() & ~kAwaitsWalk, all.internal);
  }

  FELZEN_HD bool fits(u32 start, u32 count) const { return start + count <= state.bucket_capacity; }

  // Buckets narrower than the slack are always safe inside; the pool may allow fewer.
  FELZEN_HD u32 bucket_count(u32 root) const {
    const Node all = all_joined(root);
    const float wanted =
        spread(state.nodes[root].internal, all.internal) / rule.slack(all.size()) + 3;
    const u32 allowed = buckets_per_member * state.candidates[root] + 1;
    return lesser(u32(fminf(wanted, 1e9f)), lesser(allowed, state.bucket_capacity));
  }

  // The first member to ask allots the buckets, which spares a phase over all roots. It tells the
  // others through the root's link, which nobody follows after the tally.
  FELZEN_HD u32 first_bucket(u32 root, u32 count) const {
    u32* const cell = state.link + root;
    if (atomic::load(cell) == root && atomic::compare_swap(cell, root, kNone) == root) {
      const u32 start = atomic::add(&counters.buckets, count);
      atomic::store(cell, kAllotted | lesser(start, state.bucket_capacity));
      atomic::add(&state.outcome[root].link, -i32(kAwaitsWalk));
      roots[atomic::add(&counters.splits, 1u)] = root;
    }
    return atomic::load_unless(cell, kNone) & ~kAllotted;
  }
};

}  // namespace felzen::flood
