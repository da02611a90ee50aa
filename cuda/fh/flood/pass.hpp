// One pass of flooding: its rounds, and the part of each that works on edges.
#pragma once

#include "cuda/fh/flood/graph.hpp"
#include "cuda/fh/flood/progress.hpp"
#include "cuda/fh/flood/trees.hpp"

namespace felzen::flood {

/// The edge between two components, without a key if it can no longer join them.
template <class Rule>
FELZEN_HD Edge open_edge(Rule rule, Component a, Component b, EdgeKey key) {
  const bool open = a.root != b.root && !rule.frozen(a.node) && !rule.frozen(b.node) &&
                    (rule.seeks(a.node) || rule.seeks(b.node));
  return {a.root, b.root, open ? key : kNoKey};
}

/// The same between two roots of `forest`, or `kNone` for a closed one.
template <class Rule>
FELZEN_HD Edge open_edge(Forest forest, Rule rule, u32 a, u32 b, EdgeKey key) {
  if (key == kNoKey || a == b || a == kNone || b == kNone) return {0, 0, kNoKey};
  return open_edge(rule, {a, forest.nodes[a]}, {b, forest.nodes[b]}, key);
}

/// After any round, visiting these edges in key order completes the pass.
template <class Rule>
FELZEN_HD Edge remaining_edge(const Graph& graph, Forest forest, Rule rule, u32 id) {
  const Edge edge = graph.edge(id);
  return open_edge(forest, rule, forest.root(edge.a), forest.root(edge.b), edge.key);
}

template <class Rule, class Team>
class Pass {
 public:
  FELZEN_HD Pass(Team& team, const Graph& graph, const State& state, Rule rule, Schedule schedule)
      : team_(team),
        graph_(graph),
        state_(state),
        counters_(state.counters[kMain ? 0 : 1]),
        rule_(rule),
        trees_{team, state, counters_, rule},
        schedule_(schedule),
        progress_(schedule.patience,
                  kMain ? schedule.main_round_limit : schedule.size_round_limit) {}

  /// The main pass starts from single nodes, and the size pass from the main pass's result.
  /// Returns false if edges are left for the sweep. Only a member that runs `once` knows.
  FELZEN_HD bool run() {
    if constexpr (kMain)
      start_from_nodes();
    else
      start_from_components();
    while (!worth_listing() || !list_edges()) {
      if (!progress_.allows_round(live_.count)) return false;
      round_on_grid();
    }
    while (const u32 edges = counters_.edges[side_]) {
      if (!progress_.allows_round(live_.count)) return false;
      if (greater(edges, live_.count) <= schedule_.one_block_work && !team_.narrow()) return true;
      round_on_list(edges);
    }
    return true;
  }

  FELZEN_HD u32 rounds() const { return progress_.rounds(); }

 private:
  static constexpr bool kMain = Rule::kFreezes;

  FELZEN_HD const Side& side() const { return state_.sides[side_]; }
  FELZEN_HD u32* small_pixels() const { return state_.sides[1].words_at_front(); }

  FELZEN_HD void start_from_nodes() {
    team_.each(graph_.nodes, [&](u32 node) {
      const bool masked = graph_.masked(node);
      state_.nodes[node] = Node::root(graph_.sizes ? graph_.sizes[node] : !masked);
      state_.label[node] = masked ? kNone : node;
      trees_.reset(node);
      // Each pixel is a component, so the first round's offers need no atomics.
      state_.best[node] =
          graph_.is_grid() ? graph_.lightest_edge(node, [](u32) { return true; }) : kNoKey;
    });
    team_.once([&] { state_.counters[0] = state_.counters[1] = {}; });
    team_.sync(Phase::start);
    live_ = {{nullptr}, graph_.nodes};
  }

  FELZEN_HD void start_from_components() {
    team_.select(graph_.nodes, small_pixels(), &counters_.small_pixels, [&](u32 node) {
      const u32 root = state_.forest().root(node);
      const Node top = state_.nodes[root];
      const bool masked = top.size() == 0;
      state_.label[node] = masked ? kNone : root;
      if (!masked && root == node) {
        trees_.reset(node);
        state_.best[node] = kNoKey;
        side().live[atomic::add(counters_.live, 1u)] = node;
      }
      return graph_.is_grid() && !masked && rule_.seeks(top) ? node : kNone;
    });
    team_.sync(Phase::start);
    live_ = {side().live, counters_.live[0]};
  }

  // Ends the phase of horizons, in which nobody reads or adds to these counters, and floods.
  FELZEN_HD void flood() {
    side_ ^= 1;
    team_.once([&] {
      counters_.edges[side_] = counters_.live[side_] = counters_.splits = counters_.buckets = 0;
    });
    team_.sync(Phase::horizon);
    trees_.flood(live_, side().split_roots(live_.count));
    trees_.commit(live_, side().live, counters_.live + side_);
  }

  FELZEN_HD void end_round() {
    team_.sync(Phase::commit);
    live_ = {side().live, counters_.live[side_]};
  }

  // Lowers `lightest[group]` to each pixel's lightest edge into another open group.
  FELZEN_HD void find_lightest_edges(const u32* group, EdgeKey* lightest) {
    team_.each(graph_.nodes, [&](u32 pixel) {
      const u32 own = group[pixel];
      if (own == kNone) return;
      const EdgeKey key = graph_.lightest_edge(
          pixel, [&](u32 other) { return (group[other] != own) & (group[other] != kNone); });
      if (key != kNoKey) atomic::lower(lightest + own, key);
    });
  }

  // While most pixels lie on a boundary, the grid is a cheaper edge list than any explicit one.
  FELZEN_HD void round_on_grid() {
    if (!kMain || progress_.rounds() > 1) {
      find_lightest_edges(state_.label, state_.best);
      team_.sync(Phase::grid);
    }
    team_.each(live_.count, [&](u32 i) {
      const u32 x = live_[i];
      const EdgeKey key = trees_.open_round(x);
      if (key == kNoKey) return;
      const u32 pixel = key_id(key) / kDirections;
      const int offset =
          graph_.grids[graph_.grid_of_pixel(pixel)].offset(key_id(key) % kDirections);
      trees_.link(x, state_.label[pixel] ^ state_.label[pixel + offset] ^ x, key);
    });
    team_.catch_up();
    u32* const tree = side().words_at_front();
    team_.each(graph_.nodes, [&](u32 pixel) {
      const u32 x = state_.label[pixel];
      tree[pixel] = x == kNone ? kNone : trees_.tree_root(x);
    });
    team_.sync(Phase::grid);
    find_lightest_edges(tree, state_.horizon);
    flood();
    team_.each(graph_.nodes, [&](u32 pixel) {
      if (state_.label[pixel] == kNone) return;
      const Component now = trees_.after_round(state_.label[pixel]);
      state_.label[pixel] = rule_.frozen(now.node) ? kNone : now.root;
    });
    end_round();
  }

  // Fills this side's list, and makes the next round's offers on the way.
  template <int kPer, class Produce>
  FELZEN_HD void gather(u32 groups, Produce produce) {
    const EdgeList list{side().edges, counters_.edges + side_, side().edge_capacity(live_.count)};
    team_.template gather<kPer>(groups, list, produce, [&](const Edge& edge) {
      atomic::lower(state_.best + edge.a, edge.key);
      atomic::lower(state_.best + edge.b, edge.key);
    });
  }

  template <class Produce>
  FELZEN_HD void gather_indexed(u32 count, Produce produce) {
    constexpr u32 kPer = 2;
    gather<kPer>(divide_up(count, kPer * kTilePixels), [&](u32 group, u32 item, int j) {
      const u32 i = (group * kPer + j) * kTilePixels + item;
      return i < count ? produce(i) : Edge{0, 0, kNoKey};
    });
  }

  FELZEN_HD Edge labelled(Edge edge) const {
    return open_edge(state_.forest(), rule_, state_.label[edge.a], state_.label[edge.b], edge.key);
  }

  // An attempt that fails costs a sweep over the frame.
  FELZEN_HD bool worth_listing() const {
    constexpr u32 kEdgesPerComponent = 4;
    return !kMain || !graph_.is_grid() ||
           (progress_.rounds() >= schedule_.grid_rounds &&
            live_.count <= side().edge_capacity(live_.count) / kEdgesPerComponent);
  }

  // Lists the graph's open edges. Returns whether they fit, as a caller's own list always does.
  FELZEN_HD bool list_edges() {
    if (!graph_.is_grid())
      gather_indexed(graph_.list_size, [&](u32 id) { return labelled(graph_.edge(id)); });
    else if (!kMain && progress_.rounds() == 0 && counters_.small_pixels <= graph_.nodes / 4)
      list_edges_of_small_pixels();
    else
      list_edges_by_tiles();
    team_.sync(Phase::list);
    return counters_.edges[side_] <= side().edge_capacity(live_.count);
  }

  FELZEN_HD void list_edges_by_tiles() {
    gather<kDirections>(graph_.tiles, [&](u32 tile, u32 item, int direction) {
      const Grid grid = graph_.grids[graph_.grid_of_tile(tile)];
      const int x = grid.tile_left(tile) + int(item % kTileSide);
      const int y = grid.tile_top(tile) + int(item / kTileSide);
      if (x >= grid.width || y >= grid.height) return Edge{0, 0, kNoKey};
      return labelled(graph_.grid_edge(grid, grid.pixel(x, y), direction));
    });
  }

  // Each such pixel lists its own edges, and those that it has from a large component's pixel.
  FELZEN_HD void list_edges_of_small_pixels() {
    constexpr u32 kNeighbours = 2 * kDirections;
    gather_indexed(counters_.small_pixels * kNeighbours, [&](u32 i) {
      const u32 pixel = small_pixels()[i / kNeighbours];
      const Grid grid = graph_.grids[graph_.grid_of_pixel(pixel)];
      const int direction = int(i % kDirections);
      const bool backwards = i % kNeighbours >= kDirections;
      const u32 owner = backwards ? pixel - grid.offset(direction) : pixel;
      if (owner - grid.first_pixel >= grid.pixels()) return Edge{0, 0, kNoKey};
      const Edge edge = labelled(graph_.grid_edge(grid, owner, direction));
      const bool owner_lists = backwards && edge.key != kNoKey && rule_.seeks(state_.nodes[edge.a]);
      return owner_lists ? Edge{0, 0, kNoKey} : edge;
    });
  }

  FELZEN_HD void round_on_list(u32 count) {
    const Edge* const edges = side().edges;
    team_.each(live_.count, [&](u32 i) { trees_.open_round(live_[i]); });
    team_.each(count, [&](u32 i) {
      const Edge edge = edges[i];
      const bool best_of_a = state_.best[edge.a] == edge.key;
      const bool best_of_b = state_.best[edge.b] == edge.key;
      if (best_of_a) trees_.link(edge.a, edge.b, edge.key);
      if (best_of_b) trees_.link(edge.b, edge.a, edge.key);
    });
    team_.catch_up();
    team_.each(count, [&](u32 i) {
      const Edge edge = edges[i];
      const u32 a = trees_.tree_root(edge.a);
      const u32 b = trees_.tree_root(edge.b);
      if (a == b) return;
      atomic::lower(state_.horizon + a, edge.key);
      atomic::lower(state_.horizon + b, edge.key);
    });
    flood();
    gather_indexed(count, [&](u32 i) {
      const Edge edge = edges[i];
      return open_edge(rule_, trees_.after_round(edge.a), trees_.after_round(edge.b), edge.key);
    });
    end_round();
  }

  Team& team_;
  const Graph& graph_;
  const State& state_;
  Counters& counters_;
  Rule rule_;
  Trees<Rule, Team> trees_;
  Schedule schedule_;
  Progress progress_;
  LiveSet live_{};
  int side_ = 0;
};

}  // namespace felzen::flood
