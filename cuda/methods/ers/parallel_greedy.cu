#include "cuda/methods/ers/parallel_greedy.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "cuda/core/atomics.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen::ers {
namespace {

using OpenEdge = ParallelGreedy::OpenEdge;

/// What one round writes. Two of these take turns.
struct Round {
  OpenEdge* edges;
  u32* count;
  u64* best;  ///< The greatest key at each root.
};

struct Ranking {
  Graph graph;
  Round round;
  u32* asleep;     ///< The order of each sleeping edge's last gain, and 0 for all others.
  u32 least_gain;  ///< Of the edges that are awake.

  /// Returns whether the edge stays awake.
  FELZEN_HD bool offer(OpenEdge edge) const {
    if (Key::gain_order(edge.key) < least_gain) {
      asleep[Key::edge(edge.key)] = Key::gain_order(edge.key);
      return false;
    }
    round.edges[atomic::add(round.count, 1u)] = edge;
    atomic::raise(round.best + edge.a, edge.key);
    atomic::raise(round.best + edge.b, edge.key);
    return true;
  }

  FELZEN_HD bool rank(u32 edge, u32 a, u32 b) const {
    return a != b && offer({graph.key(edge, a, b), a, b});
  }
};

struct RankAll : Ranking {
  FELZEN_HD void operator()(std::size_t i) const {
    const auto edge = u32(i);
    asleep[edge] = 0;
    if (graph.exists(edge)) rank(edge, Graph::start(edge), graph.end(edge));
  }
};

struct Wake : Ranking {
  FELZEN_HD void operator()(std::size_t i) const {
    const auto edge = u32(i);
    if (asleep[edge] < least_gain) return;
    asleep[edge] = 0;
    const Forest forest{graph.regions};
    rank(edge, forest.root(Graph::start(edge)), forest.root(graph.end(edge)));
  }
};

struct RankChanged : Ranking {
  Round last;
  u32 mark;

  FELZEN_HD bool changed(u32 region) const {
    const Node node = graph.regions[region];
    return !node.is_root() || node.internal == mark;
  }

  FELZEN_HD void operator()(std::size_t i) const {
    if (i >= *last.count) return;
    const OpenEdge edge = last.edges[i];
    // A region joins at most one other per round.
    const Forest forest{graph.regions};
    const bool awake = changed(edge.a) || changed(edge.b)
                           ? rank(Key::edge(edge.key), forest.parent(edge.a), forest.parent(edge.b))
                           : offer(edge);
    // The next round clears these only for regions that still have an edge awake.
    if (!awake) {
      atomic::store(last.best + edge.a, u64{0});
      atomic::store(last.best + edge.b, u64{0});
    }
  }
};

struct Sample {
  const u32* asleep;
  u32 edges;
  u32* sample;

  FELZEN_HD void operator()(std::size_t i) const { sample[i] = asleep[u64{hash(i)} * edges >> 32]; }
};

struct ChooseBest {
  Graph graph;
  Round round;
  Round next;
  u32 mark;

  FELZEN_HD void operator()(std::size_t i) const {
    if (i == 0) *next.count = 0;
    if (i >= *round.count) return;
    const OpenEdge edge = round.edges[i];
    const bool first_at_a = round.best[edge.a] == edge.key;
    const bool first_at_b = round.best[edge.b] == edge.key;
    if (first_at_a) next.best[edge.a] = 0;
    if (first_at_b) next.best[edge.b] = 0;
    if (first_at_a && first_at_b) graph.choose(edge.key, edge.a, edge.b, mark);
  }
};

}  // namespace

ParallelGreedy::ParallelGreedy(Executor& executor, u32 least_awake)
    : executor_(executor),
      least_awake_(least_awake),
      edges_(executor.space()),
      counts_(executor.space()),
      best_(executor.space()),
      asleep_(executor.space()),
      sample_(executor.space()) {}

// An estimate from a sample. 1 wakes all.
u32 ParallelGreedy::gain_that_wakes(u32 wanted, u32 edges) {
  constexpr u32 kSamples = 2048;
  for_each(executor_, kSamples, Sample{asleep_.data(), edges, sample_.reserve(kSamples)});
  std::vector<u32> gains = executor_.fetch(sample_.data(), kSamples);
  const auto last = gains.begin() + std::min(i64{wanted} * kSamples / edges, i64{kSamples - 1});
  std::ranges::nth_element(gains, last, std::greater{});
  return std::max(*last, 1u);
}

bool ParallelGreedy::choose_all(const Graph& graph, int most_rounds) {
  // A round that has little to do costs a GPU less than a wait does.
  constexpr int kRoundsPerWait = 12;
  const std::size_t pixels = graph.pixels;
  const u32 edges = graph.pixels * kDirections;
  // With fewer awake, the rounds of a large image would grow in number.
  const u32 wanted = std::max(least_awake_, graph.pixels / 4);
  executor_.fill_bytes(counts_.reserve(2), 0, 2);
  executor_.fill_bytes(best_.reserve(2 * pixels), 0, 2 * pixels);
  Round round{edges_.reserve(2 * std::size_t{edges}), counts_.data(), best_.data()};
  Round next{round.edges + edges, round.count + 1, round.best + pixels};
  u32* const asleep = asleep_.reserve(edges);
  u32 least_gain = edges <= wanted ? 1 : kNone;
  for_each(executor_, edges, RankAll{{graph, round, asleep, least_gain}});
  work_ = {.edge_visits = edges};
  for (;;) {
    const u32 awake = executor_.fetch(round.count);
    if (least_gain > 1 && awake < wanted / 2) {
      least_gain = gain_that_wakes(wanted - awake, edges);
      for_each(executor_, edges, Wake{{graph, round, asleep, least_gain}});
      ++work_.wakings;
      continue;
    }
    if (awake == 0) return true;
    for (int i = 0; i < kRoundsPerWait; ++i) {
      if (work_.rounds >= most_rounds) return false;
      const auto mark = u32(++work_.rounds);
      for_each(executor_, awake, ChooseBest{graph, round, next, mark});
      for_each(executor_, awake, RankChanged{{graph, next, asleep, least_gain}, round, mark});
      std::swap(round, next);
      work_.edge_visits += awake;
    }
  }
}

}  // namespace felzen::ers
