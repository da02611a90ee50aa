// One pass of flooding: its rounds, and the part of each that works on edges.
//
// A Team runs the phases, on a GPU or in tests on host threads. All its members call every
// operation with the same arguments, and only `sync` orders one phase after another:
//
//   each(n, f)                    f(i) for i < n, in any order
//   each_with_lanes(n, f)         f(i, lane) for all of kLanes lanes, which may use the
//                                 collectives scan_sum, scan_max, from_lane, from_previous_lane
//                                 and first_lane
//   each_combined(n, f, g)        g of each Contribution f(i) that has a root; some with equal
//                                 roots are summed first
//   once(f)                       f() on one member
//   select(n, out, count, f)      appends each f(i) that is not kNone
//   gather<kPer>(groups, list, f, g)
//                                 appends each f(group, item, j) that has a key, for kTilePixels
//                                 items and j < kPer, and calls g on it; may drop heavier
//                                 parallel edges, and only counts those that do not fit
//   narrow_to(work)               may shrink the team for good; false for members that leave
#pragma once

#include "cuda/flood/graph.hpp"
#include "cuda/flood/trees.hpp"

namespace felzen::flood {

struct EdgeList {
  Edge* edges;
  u32* count;
  u32 capacity;
};

/// The edge between two roots, without a key if it can no longer join them.
template <class Rule>
FELZEN_HD Edge open_edge(Forest forest, Rule rule, u32 a, u32 b, EdgeKey key) {
  if (key == kNoKey || a == b || a == kNone || b == kNone) return {0, 0, kNoKey};
  const Node first = forest.nodes[a];
  const Node second = forest.nodes[b];
  const bool open =
      !rule.frozen(first) && !rule.frozen(second) && (rule.seeks(first) || rule.seeks(second));
  return {a, b, open ? key : kNoKey};
}

/// After any round, visiting these edges in key order completes the pass.
template <class Rule>
FELZEN_HD Edge remaining_edge(const Graph& graph, Forest forest, Rule rule, u32 id) {
  const Edge edge = graph.edge(id);
  return open_edge(forest, rule, forest.root(edge.a), forest.root(edge.b), edge.key);
}

/// Tells when rounds have stopped making progress. The live components halve at most log n times,
/// which bounds the rounds, and so the work by O(E log n).
class Progress {
 public:
  FELZEN_HD Progress(u32 patience, u32 round_limit) : patience_(patience), limit_(round_limit) {}

  FELZEN_HD u32 rounds() const { return rounds_; }

  /// Counts a round, unless the sweep should take over instead.
  FELZEN_HD bool allows_round(u32 live) {
    if (live <= target_) {
      target_ = live / 2;
      deadline_ = rounds_ + patience_;
    }
    if (rounds_ >= lesser(deadline_, limit_)) return false;
    ++rounds_;
    return true;
  }

 private:
  u32 patience_;
  u32 limit_;
  u32 rounds_ = 0;
  u32 target_ = kNone;
  u32 deadline_ = 0;
};

template <class Rule, class Team>
class Pass {
 public:
  FELZEN_HD Pass(Team& team, const Graph& graph, const State& state, Rule rule, Schedule schedule)
      : team_(team),
        graph_(graph),
        state_(state),
        rule_(rule),
        trees_{team, state, rule},
        grid_rounds_(kMain && graph.is_grid() ? schedule.grid_rounds : 0),
        progress_(schedule.patience,
                  kMain ? schedule.main_round_limit : schedule.size_round_limit) {}

  /// The main pass starts from single nodes, and the size pass from the main pass's result.
  /// Returns false if edges are left for the sweep. Only a member that runs `once` knows.
  FELZEN_HD bool run() {
    start();
    while (progress_.rounds() < grid_rounds_ || !list_edges()) {
      if (!progress_.allows_round(live_.count)) return false;
      round_on_grid();
    }
    while (const u32 edges = state_.counters->edges[side_]) {
      if (!progress_.allows_round(live_.count)) return false;
      if (!team_.narrow_to(greater(edges, live_.count))) return true;
      round_on_list(edges);
    }
    return true;
  }

  FELZEN_HD u32 rounds() const { return progress_.rounds(); }

 private:
  static constexpr bool kMain = Rule::kFreezes;

  FELZEN_HD void start() {
    if constexpr (kMain) {
      team_.each(graph_.nodes, [&](u32 node) {
        const bool masked = graph_.masked(node);
        state_.nodes[node] = Node::root(graph_.sizes ? graph_.sizes[node] : !masked);
        state_.label[node] = masked ? kNone : node;
        trees_.reset(node);
        // Each pixel is a component, so the first round's offers need no atomics.
        if (graph_.is_grid())
          state_.best[node] = graph_.lightest_edge(node, [](u32) { return true; });
      });
      team_.once([&] { state_.counters->edges[0] = 0; });
      team_.sync();
      live_ = {nullptr, graph_.nodes};
    } else {
      team_.once([&] { state_.counters->edges[0] = state_.counters->live[0] = 0; });
      team_.sync();
      team_.select(graph_.nodes, state_.live[0], state_.counters->live, [&](u32 node) {
        const u32 root = state_.forest().root(node);
        const bool masked = state_.nodes[root].size() == 0;
        state_.label[node] = masked ? kNone : root;
        if (masked || root != node) return kNone;
        trees_.reset(node);
        return node;
      });
      team_.sync();
      live_ = {state_.live[0], state_.counters->live[0]};
    }
  }

  // In the first phase of a round, when nobody reads or adds to these.
  FELZEN_HD void clear_counters() {
    team_.once([&] {
      Counters& counters = *state_.counters;
      counters.edges[side_ ^ 1] = counters.live[side_ ^ 1] = counters.splits = counters.buckets = 0;
    });
  }

  FELZEN_HD void flood() {
    side_ ^= 1;
    trees_.flood(live_, side_);
    live_ = {state_.live[side_], state_.counters->live[side_]};
  }

  // Calls `take(group, key)` with each pixel's lightest edge into another open group.
  template <class Take>
  FELZEN_HD void each_lightest_edge(const u32* group, Take take) {
    team_.each(graph_.nodes, [&](u32 pixel) {
      const u32 own = group[pixel];
      if (own == kNone) return;
      const EdgeKey key = graph_.lightest_edge(
          pixel, [&](u32 other) { return (group[other] != own) & (group[other] != kNone); });
      if (key != kNoKey) take(own, key);
    });
    team_.sync();
  }

  // While most pixels lie on a boundary, the grid is a cheaper edge list than any explicit one.
  FELZEN_HD void round_on_grid() {
    if (!kMain || progress_.rounds() > 1)
      each_lightest_edge(state_.label, [&](u32 x, EdgeKey key) { trees_.offer(x, key); });
    team_.each(live_.count, [&](u32 i) {
      const u32 x = live_[i];
      const EdgeKey key = state_.best[x];
      if (key == kNoKey) return;
      const u32 pixel = key_id(key) / kDirections;
      const int offset =
          graph_.grids[graph_.grid_of_pixel(pixel)].offset(key_id(key) % kDirections);
      trees_.link(x, state_.label[pixel] ^ state_.label[pixel + offset] ^ x, key);
    });
    clear_counters();
    team_.sync();
    team_.each(graph_.nodes, [&](u32 pixel) {
      const u32 x = state_.label[pixel];
      state_.tree[pixel] = x == kNone ? kNone : trees_.tree_root(x);
    });
    team_.sync();
    each_lightest_edge(state_.tree,
                       [&](u32 root, EdgeKey key) { atomic::lower(state_.horizon + root, key); });
    flood();
    team_.each(graph_.nodes, [&](u32 pixel) {
      if (state_.label[pixel] == kNone) return;
      const u32 x = state_.forest().parent(state_.label[pixel]);
      state_.label[pixel] = rule_.frozen(state_.nodes[x]) ? kNone : x;
    });
    team_.sync();
  }

  FELZEN_HD Edge between(u32 a, u32 b, EdgeKey key) const {
    return open_edge(state_.forest(), rule_, a, b, key);
  }

  // Fills this side's list, and makes the next round's offers on the way.
  template <int kPer, class Produce>
  FELZEN_HD void gather(u32 groups, Produce produce) {
    const EdgeList list{state_.edges[side_], state_.counters->edges + side_, state_.edge_capacity};
    team_.template gather<kPer>(groups, list, produce, [&](const Edge& edge) {
      trees_.offer(edge.a, edge.key);
      trees_.offer(edge.b, edge.key);
    });
    team_.sync();
  }

  template <class Produce>
  FELZEN_HD void gather_indexed(u32 count, Produce produce) {
    constexpr u32 kPer = 2;
    gather<kPer>(divide_up(count, kPer * kTilePixels), [&](u32 group, u32 item, int j) {
      const u32 i = (group * kPer + j) * kTilePixels + item;
      return i < count ? produce(i) : Edge{0, 0, kNoKey};
    });
  }

  // Lists the graph's open edges. Returns whether they fit, as a caller's own list always does.
  FELZEN_HD bool list_edges() {
    const auto labelled = [&](Edge edge) {
      return between(state_.label[edge.a], state_.label[edge.b], edge.key);
    };
    if (graph_.is_grid()) {
      gather<kDirections>(graph_.tiles, [&](u32 tile, u32 item, int direction) {
        const Grid grid = graph_.grids[graph_.grid_of_tile(tile)];
        const int x = grid.tile_left(tile) + int(item % kTileSide);
        const int y = grid.tile_top(tile) + int(item / kTileSide);
        if (x >= grid.width || y >= grid.height) return Edge{0, 0, kNoKey};
        return labelled(graph_.grid_edge(grid, grid.pixel(x, y), direction));
      });
    } else {
      gather_indexed(graph_.list_size, [&](u32 id) { return labelled(graph_.edge(id)); });
    }
    return state_.counters->edges[side_] <= state_.edge_capacity;
  }

  FELZEN_HD void round_on_list(u32 count) {
    const Edge* const edges = state_.edges[side_];
    team_.each(count, [&](u32 i) {
      const Edge edge = edges[i];
      const bool best_of_a = state_.best[edge.a] == edge.key;
      const bool best_of_b = state_.best[edge.b] == edge.key;
      if (best_of_a) trees_.link(edge.a, edge.b, edge.key);
      if (best_of_b) trees_.link(edge.b, edge.a, edge.key);
    });
    clear_counters();
    team_.sync();
    team_.each(count, [&](u32 i) {
      const Edge edge = edges[i];
      const u32 a = trees_.tree_root(edge.a);
      const u32 b = trees_.tree_root(edge.b);
      if (a == b) return;
      atomic::lower(state_.horizon + a, edge.key);
      atomic::lower(state_.horizon + b, edge.key);
    });
    team_.sync();
    flood();
    gather_indexed(count, [&](u32 i) {
      const Edge edge = edges[i];
      return between(state_.forest().parent(edge.a), state_.forest().parent(edge.b), edge.key);
    });
  }

  Team& team_;
  const Graph& graph_;
  const State& state_;
  Rule rule_;
  Trees<Rule, Team> trees_;
  u32 grid_rounds_;
  Progress progress_;
  LiveSet live_{};
  int side_ = 0;
};

}  // namespace felzen::flood
