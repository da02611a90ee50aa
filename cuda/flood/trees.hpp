// The part of a round that works on components: linking them into trees, and letting each tree's
// members join its root. docs/algorithm.md explains why that is what the sequential run does.
#pragma once

#include <cmath>

#include "cuda/flood/state.hpp"
#include "cuda/portable/atomics.hpp"

namespace felzen::flood {

/// What one or more candidates add to the tally of `root`.
struct Contribution {
  u32 root;
  u32 size;
  u32 count;
  u32 heaviest;
};

/// The components that take part in a round. Without a list, every node.
struct LiveSet {
  const u32* list;
  u32 count;

  FELZEN_HD u32 operator[](u32 i) const { return list ? list[i] : i; }
};

template <class Rule, class Team>
struct Trees {
  Team& team;
  const State& state;
  Rule rule;

  /// Readies a component for a round.
  FELZEN_HD void reset(u32 x) const {
    state.best[x] = state.horizon[x] = kNoKey;
    state.link[x] = x;
    // Not `limit`, which other threads may be reading.
    state.tally[x].size = state.tally[x].count = state.tally[x].heaviest = 0;
  }

  FELZEN_HD void offer(u32 x, EdgeKey key) const {
    if (rule.seeks(state.nodes[x])) atomic::lower(state.best + x, key);
  }

  /// Links x along its lightest edge, or freezes it. Of a mutual pair the lower is the root.
  FELZEN_HD void link(u32 x, u32 other, EdgeKey key) const {
    if (!rule.admits(state.nodes[x], key_weight(key)))
      state.nodes[x].internal |= Node::kFrozen;
    else if (other < x || state.best[other] != key)
      state.link[x] = other;
  }

  /// Halves the path on the way. Threads race on links, but each only ever stores an ancestor.
  FELZEN_HD u32 tree_root(u32 x) const {
    for (u32 up = atomic::load(state.link + x); up != x; up = atomic::load(state.link + x)) {
      const u32 above = atomic::load(state.link + up);
      if (above == up) return up;
      atomic::store(state.link + x, above);
      x = above;
    }
    return x;
  }

  /// Given links and horizons, joins what can join, and lists the survivors in `live[next]`.
  FELZEN_HD void flood(LiveSet live, int next) const {
    tally_candidates(live);
    team.sync();
    u32* const split_roots = state.live[next];  // Free until the survivors are listed.
    const u32 buckets_per_member = lesser(4u, state.bucket_capacity / greater(live.count, 1u));
    team.each(live.count, [&](u32 i) { decide(live[i], buckets_per_member, split_roots); });
    team.sync();
    if constexpr (Rule::kFreezes) {
      if (const u32 splits = state.counters->splits) {
        team.each(live.count, [&](u32 i) { add_to_bucket(live[i]); });
        team.sync();
        team.each_with_lanes(splits, [&](u32 i, u32 lane) { walk_buckets(split_roots[i], lane); });
        team.sync();
        team.each(state.counters->buckets, [&](u32 i) { state.buckets[i] = {}; });
      }
    }
    team.select(live.count, state.live[next], state.counters->live + next,
                [&](u32 i) { return commit(live[i]); });
    team.sync();
  }

 private:
  static constexpr u32 kSplit = 0;  // A `limit` that the walk has yet to set.

  // Leaves in `tree` the root for roots and candidates, and `kNone` for the rest.
  FELZEN_HD void tally_candidates(LiveSet live) const {
    const auto contribution = [&](u32 i) {
      const u32 x = live[i];
      const u32 root = tree_root(x);
      const Node top = state.nodes[root];
      const EdgeKey key = state.best[x];
      // A root that seeks nothing is unaffected by other trees, so it has no horizon.
      const bool candidate =
          root != x && !rule.frozen(top) && (!rule.seeks(top) || key < state.horizon[root]);
      state.tree[x] = candidate || root == x ? root : kNone;
      return Contribution{candidate ? root : kNone, state.nodes[x].size(), 1, key_bits(key)};
    };
    team.each_combined(live.count, contribution, [&](Contribution sum) {
      Tally& tally = state.tally[sum.root];
      atomic::add(&tally.size, sum.size);
      atomic::add(&tally.count, sum.count);
      atomic::raise(&tally.heaviest, sum.heaviest);
    });
  }

  FELZEN_HD void decide(u32 x, u32 buckets_per_member, u32* split_roots) const {
    if (state.tree[x] != x) return;
    Tally& tally = state.tally[x];
    if (tally.count == 0) return;
    const u32 size = state.nodes[x].size() + tally.size;
    if constexpr (Rule::kFreezes) {
      // If the heaviest passes the tightest threshold that could arise, all pass.
      const auto heaviest = bit_cast<float>(tally.heaviest);
      if (heaviest > rule.threshold(key_bits(state.best[x]), size)) {
        // Buckets narrower than the slack are always safe inside; the pool may allow fewer.
        const float wanted = (heaviest - key_weight(state.best[x])) / rule.slack(size) + 3;
        tally.count = lesser(u32(fminf(wanted, 1e9f)), buckets_per_member * tally.count + 1);
        tally.size = atomic::add(&state.counters->buckets, tally.count);
        tally.limit = kSplit;
        split_roots[atomic::add(&state.counters->splits, 1u)] = x;
        return;
      }
    }
    state.nodes[x] = Node::root(size, tally.heaviest);
    tally.limit = kNone;
  }

  // Bucket 0 holds exactly the root's own weight and always joins, so every round makes progress.
  FELZEN_HD void add_to_bucket(u32 x) const {
    const u32 root = state.tree[x];
    if (root == x || root == kNone) return;
    const Tally tally = state.tally[root];
    if (tally.limit != kSplit) return;
    const u32 bits = key_bits(state.best[x]);
    const float first = key_weight(state.best[root]);
    const float share = (bit_cast<float>(bits) - first) / (bit_cast<float>(tally.heaviest) - first);
    const u32 rest = tally.count - 2;
    const u32 index = bits == key_bits(state.best[root])
                          ? 0
                          : 1 + lesser(u32(fminf(share, 1.f) * float(rest)), rest);
    Bucket& bucket = state.buckets[tally.size + index];
    atomic::raise(&bucket.lightest_complement, ~bits);
    atomic::raise(&bucket.heaviest, bits);
    atomic::add(&bucket.size, state.nodes[x].size());
  }

  // Takes buckets in order, a lane each. A refused gap into a bucket freezes the root; a bucket
  // that may hide one inside only ends the round for this tree.
  FELZEN_HD void walk_buckets(u32 root, u32 lane) const {
    const Tally split = state.tally[root];
    u32 size = state.nodes[root].size();
    u32 internal = 0;
    u32 frozen = 0;
    for (u32 base = 0; base < split.count; base += Team::kLanes) {
      const u32 index = base + lane;
      const Bucket bucket = index < split.count ? state.buckets[split.size + index] : Bucket{};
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
    if (lane != 0) return;
    state.nodes[root] = Node::root(size, internal | frozen);
    state.tally[root].limit = internal + 1;
  }

  // Returns x if it lives on.
  FELZEN_HD u32 commit(u32 x) const {
    const u32 root = state.tree[x];
    const EdgeKey key = state.best[x];
    if (root != x && root != kNone && key_bits(key) < state.tally[root].limit) {
      state.nodes[x].link = i32(root);
      return kNone;
    }
    const Node node = state.nodes[x];
    if (rule.frozen(node) || (rule.seeks(node) && key == kNoKey)) return kNone;
    reset(x);
    return x;
  }
};

}  // namespace felzen::flood
