#include "host/methods/ers/parallel_greedy.hpp"

#include <utility>

#include "cuda/executor/for_each.cuh"
#include "cuda/portable/atomics.hpp"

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

  FELZEN_HD void offer(u32 edge, u32 a, u32 b) const {
    const u64 key = graph.key(edge, a, b);
    round.edges[atomic::add(round.count, 1u)] = {key, a, b};
    atomic::raise(round.best + a, key);
    atomic::raise(round.best + b, key);
  }
};

struct RankAll : Ranking {
  FELZEN_HD void operator()(std::size_t i) const {
    const auto edge = u32(i);
    if (graph.exists(edge)) offer(edge, Graph::start(edge), graph.end(edge));
  }
};

struct RankAgain : Ranking {
  Round last;

  FELZEN_HD void operator()(std::size_t i) const {
    if (i >= *last.count) return;
    const OpenEdge edge = last.edges[i];
    // A region joins at most one other per round.
    const u32 a = Forest{graph.regions}.parent(edge.a);
    const u32 b = Forest{graph.regions}.parent(edge.b);
    if (a != b) offer(Key::edge(edge.key), a, b);
  }
};

struct ChooseBest {
  Graph graph;
  Round round;
  Round next;

  FELZEN_HD void operator()(std::size_t i) const {
    if (i == 0) *next.count = 0;
    if (i >= *round.count) return;
    const OpenEdge edge = round.edges[i];
    const bool first_at_a = round.best[edge.a] == edge.key;
    const bool first_at_b = round.best[edge.b] == edge.key;
    if (first_at_a) next.best[edge.a] = 0;
    if (first_at_b) next.best[edge.b] = 0;
    if (first_at_a && first_at_b) graph.choose(edge.key, edge.a, edge.b);
  }
};

}  // namespace

ParallelGreedy::ParallelGreedy(Executor& executor)
    : executor_(executor),
      edges_(executor.space()),
      counts_(executor.space()),
      best_(executor.space()) {}

bool ParallelGreedy::choose_all(const Graph& graph, int most_rounds) {
  // A round that has little to do costs a GPU less than a wait does.
  const int rounds_per_wait = executor_.on_gpu() ? 12 : 1;
  const std::size_t pixels = graph.pixels;
  std::size_t open = pixels * kDirections;
  executor_.fill_bytes(counts_.reserve(2), 0, 2);
  executor_.fill_bytes(best_.reserve(2 * pixels), 0, 2 * pixels);
  Round round{edges_.reserve(2 * open), counts_.data(), best_.data()};
  Round next{round.edges + open, round.count + 1, round.best + pixels};
  for_each(executor_, open, RankAll{{graph, round}});
  for (int done = 0; open > 0;) {
    if (done >= most_rounds) return false;
    for_each(executor_, open, ChooseBest{graph, round, next});
    for_each(executor_, open, RankAgain{{graph, next}, round});
    std::swap(round, next);
    if (++done % rounds_per_wait == 0) open = executor_.fetch(round.count);
  }
  return true;
}

}  // namespace felzen::ers
