// The part of a round that works on components: linking them into trees, and letting each tree's
// members join its root. docs/algorithm.md explains why that is what the sequential run does.
#pragma once

#include "cuda/fh/flood/splits.hpp"
#include "cuda/fh/flood/state.hpp"
#include "cuda/fh/flood/team.hpp"

namespace felzen::flood {

/// The components that take part in a round. Without a list, every node.
struct LiveSet {
  NodeList list;
  u32 count;

  FELZEN_HD u32 operator[](u32 i) const { return list.end ? list[i] : i; }
};

struct Component {
  u32 root;
  Node node;
};

template <class Rule, class Team>
struct Trees {
  Team& team;
  const State& state;
  Counters& counters;
  Rule rule;

  /// Readies a component for a round, except for its `best`.
  FELZEN_HD void reset(u32 x) const {
    state.horizon[x] = kNoKey;
    state.link[x] = kUnlinked;
  }

  /// Starts x's outcome from what it is now, frozen if it admits no edge. Returns its lightest.
  FELZEN_HD EdgeKey open_round(u32 x) const {
    const EdgeKey key = state.best[x];
    Node node = state.nodes[x];
    if constexpr (Rule::kFreezes) {
      if (key == kNoKey || !rule.admits(node, key_weight(key))) node.internal |= Node::kFrozen;
      state.candidates[x] = 0;
    } else {
      node.internal = 0;
    }
    state.outcome[x] = node;
    if (key == kNoKey) atomic::store(state.link + x, x);
    return key;
  }

  /// Links x along its lightest edge, if it admits that. Of a mutual pair the lower is the root.
  FELZEN_HD void link(u32 x, u32 other, EdgeKey key) const {
    const bool follows = rule.admits(state.nodes[x], key_weight(key)) &&
                         (other < x || state.best[other] != key || !rule.seeks(state.nodes[other]));
    atomic::store(state.link + x, follows ? other : x);
  }

  /// Waits for links that are not made yet, so that linking needs no barrier of its own. Halves
  /// the path on the way: threads race on links, but each only ever stores an ancestor.
  FELZEN_HD u32 tree_root(u32 x) const {
    for (u32 up = link_of(x); up != x; up = link_of(x)) {
      const u32 above = link_of(up);
      if (above == up) return up;
      atomic::store(state.link + x, above);
      x = above;
    }
    return x;
  }

  /// Given links and horizons, settles every outcome. `spare` is for the split trees.
  FELZEN_HD void flood(LiveSet live, NodeList spare) const {
    tally_candidates(live);
    team.sync(Phase::tally);
    if constexpr (Rule::kFreezes) {
      const u32 per_member = state.bucket_capacity / greater(live.count, 1u);
      const Splits<Team> splits{state, counters, rule, spare, greater(1u, lesser(4u, per_member))};
      team.each(live.count, [&](u32 i) { splits.add_to_bucket(live[i]); });
      team.sync(Phase::bucket);
      team.each_with_lanes(counters.splits,
                           [&](u32 i, u32 lane) { splits.walk_buckets(spare[i], lane); });
      team.catch_up();
    }
  }

  /// What the live component x is part of after `flood`. It may run beside `commit`.
  FELZEN_HD Component after_round(u32 x) const {
    const Node own = final_outcome(state, x);
    if (own.is_root()) return {x, own};
    const Node top = final_outcome(state, own.link);
    if (own.internal <= (top.internal & ~Node::kFrozen)) return {u32(own.link), top};
    return {x, state.nodes[x]};
  }

  /// Makes the outcomes the components' nodes, and lists those that live on.
  FELZEN_HD void commit(LiveSet live, NodeList survivors, u32* count) const {
    team.select(live.count, survivors, count, [&](u32 i) {
      const u32 x = live[i];
      const Component now = after_round(x);
      if (now.root != x) {
        state.nodes[x].link = i32(now.root);
        return kNone;
      }
      if (state.outcome[x].is_root()) state.nodes[x] = now.node;
      if (rule.frozen(now.node)) return kNone;
      reset(x);
      return x;
    });
  }

 private:
  static constexpr u32 kUnlinked = kNone;

  FELZEN_HD u32 link_of(u32 x) const { return atomic::load_unless(state.link + x, kUnlinked); }

  FELZEN_HD bool is_candidate(u32 root, EdgeKey key) const {
    if constexpr (Rule::kFreezes) {
      if (atomic::load(&state.outcome[root].internal) & Node::kFrozen) return false;
    } else if (!rule.seeks(state.nodes[root])) {
      return true;  // A root that seeks nothing is unaffected by other trees.
    }
    return key < state.horizon[root];
  }

  // Joins all candidates in their root's outcome. This is the last phase that reads `best`.
  FELZEN_HD void tally_candidates(LiveSet live) const {
    const auto contribution = [&](u32 i) {
      const u32 x = live[i];
      const u32 root = tree_root(x);
      const EdgeKey key = state.best[x];
      state.best[x] = kNoKey;
      if (Rule::kFreezes && root == x) state.nodes[x].internal = key_bits(key);
      if (root == x || !is_candidate(root, key)) return Contribution{kNone, 0, 0, 0};
      state.outcome[x] = {i32(root), key_bits(key)};
      return Contribution{root, state.nodes[x].size(), 1, key_bits(key)};
    };
    team.each_combined(live.count, contribution, [&](Contribution sum) {
      Node& all = state.outcome[sum.root];
      atomic::add(&all.link, -i32(sum.size));  // A root holds the complement of its size.
      atomic::raise(&all.internal, sum.heaviest);
      if (Rule::kFreezes) atomic::add(state.candidates + sum.root, sum.count);
    });
  }
};

}  // namespace felzen::flood
