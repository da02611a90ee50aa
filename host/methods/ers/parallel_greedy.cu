#include "host/methods/ers/parallel_greedy.hpp"

#include <utility>

#include "cuda/executor/for_each.cuh"
#include "cuda/portable/atomics.hpp"

namespace felzen::ers {
namespace {

using OpenEdge = ParallelGreedy::OpenEdge;
using Selection = ParallelGreedy::Selection;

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
  u64* records;  ///< For each pixel, the key of the edge that ended it as a root.

  FELZEN_HD void operator()(std::size_t i) const {
    if (i == 0) *next.count = 0;
    if (i >= *round.count) return;
    const OpenEdge edge = round.edges[i];
    const bool first_at_a = round.best[edge.a] == edge.key;
    const bool first_at_b = round.best[edge.b] == edge.key;
    if (first_at_a) next.best[edge.a] = 0;
    if (first_at_b) next.best[edge.b] = 0;
    if (first_at_a && first_at_b)
      records[graph.choose(Key::edge(edge.key), edge.a, edge.b)] = edge.key;
  }
};

struct CountBytes {
  const u64* records;
  u32 pixels;
  Selection* selection;
  int shift;

  // Leading bytes are much alike, so a run of equal ones shares an atomic.
  static constexpr u32 kPixelsEach = 16;

  FELZEN_HD void operator()(std::size_t i) const {
    u32 byte = 0;
    u32 run = 0;
    for (u32 pixel = i * kPixelsEach; pixel < lesser<u32>((i + 1) * kPixelsEach, pixels); ++pixel) {
      const u64 leading = records[pixel] >> shift;
      if (leading >> 8 != selection->prefix) continue;
      if (run && byte != (leading & 255)) {
        atomic::add(selection->counts + byte, run);
        run = 0;
      }
      byte = leading & 255;
      ++run;
    }
    if (run) atomic::add(selection->counts + byte, run);
  }
};

// Extends the prefix of the greatest key that is not among the `wanted` greatest.
struct PickByte {
  Selection* selection;
  u32 wanted;

  FELZEN_HD void operator()(std::size_t /*only*/) const {
    u32 byte = 255;
    u32 passed = selection->passed;
    while (byte > 0 && passed + selection->counts[byte] <= wanted)
      passed += selection->counts[byte--];
    selection->passed = passed;
    selection->prefix = selection->prefix << 8 | byte;
    for (u32& count : selection->counts) count = 0;
  }
};

struct FollowKeptLinks {
  const Node* regions;
  const u64* records;
  const Selection* selection;
  i32* roots;

  FELZEN_HD void operator()(std::size_t pixel) const {
    auto root = u32(pixel);
    while (records[root] > selection->prefix) root = regions[root].link;
    roots[pixel] = regions[root].is_root() && regions[root].size() == 0 ? kMaskedLabel : i32(root);
  }
};

}  // namespace

ParallelGreedy::ParallelGreedy(Executor& executor)
    : executor_(executor),
      edges_(executor.space()),
      counts_(executor.space()),
      best_(executor.space()),
      records_(executor.space()),
      selection_(executor.space()) {}

bool ParallelGreedy::run_rounds(const Graph& graph, int most_rounds) {
  // A round that has little to do costs a GPU less than a wait does.
  const int rounds_per_wait = executor_.on_gpu() ? 12 : 1;
  const std::size_t pixels = graph.pixels;
  std::size_t open = pixels * kDirections;
  executor_.fill_bytes(counts_.reserve(2), 0, 2);
  executor_.fill_bytes(best_.reserve(2 * pixels), 0, 2 * pixels);
  executor_.fill_bytes(records_.reserve(pixels), 0, pixels);
  Round round{edges_.reserve(2 * open), counts_.data(), best_.data()};
  Round next{round.edges + open, round.count + 1, round.best + pixels};
  for_each(executor_, open, RankAll{{graph, round}});
  for (int done = 0; open > 0;) {
    if (done >= most_rounds) return false;
    for_each(executor_, open, ChooseBest{graph, round, next, records_.data()});
    for_each(executor_, open, RankAgain{{graph, next}, round});
    std::swap(round, next);
    if (++done % rounds_per_wait == 0) open = executor_.fetch(round.count);
  }
  return true;
}

bool ParallelGreedy::choose(const Graph& graph, u32 segments, int most_rounds, i32* roots) {
  if (!run_rounds(graph, most_rounds)) return false;
  Selection* const selection = selection_.reserve(1);
  executor_.fill_bytes(selection, 0, 1);
  const u32 wanted = graph.unmasked - lesser(segments, graph.unmasked);
  for (int shift = 56; shift >= 0; shift -= 8) {
    for_each(executor_, divide_up(graph.pixels, CountBytes::kPixelsEach),
             CountBytes{records_.data(), graph.pixels, selection, shift});
    for_each(executor_, 1, PickByte{selection, wanted});
  }
  for_each(executor_, graph.pixels,
           FollowKeptLinks{graph.regions, records_.data(), selection, roots});
  return true;
}

}  // namespace felzen::ers
