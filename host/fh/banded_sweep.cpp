#include "host/fh/banded_sweep.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <utility>

#include "host/base/radix_sort.hpp"
#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

constexpr std::size_t kChunk = 16384;  // Places within one fit 16 bits.
constexpr std::size_t kLookAhead = 32;
// Opening a band takes about three times as long as visiting it, so more threads would only wait.
constexpr std::size_t kMostBandsAtOnce = 4;
constexpr std::size_t kEdgesWorthThreads = 250'000;
// With more, the nodes' parents miss the cache too, and are worth fetching ahead.
constexpr std::size_t kEdgesBeyondCache = 2'000'000;

// Only the size pass depends on the order of equal weights.
void order_ties(std::span<Edge> edges, Edge* spare) {
  for (std::size_t begin = 0, end = 1; begin < edges.size(); begin = end++) {
    while (end < edges.size() && key_bits(edges[end].key) == key_bits(edges[begin].key)) ++end;
    if (end - begin == 1) continue;
    const std::span<Edge> run = edges.subspan(begin, end - begin);
    const auto sorted = radix_sort(run, spare, [](const Edge& edge) { return key_id(edge.key); });
    if (sorted.data() != run.data()) std::ranges::copy(sorted, run.begin());
  }
}

void prefetch_ends(SweepSets sets, u32 a, u32 b) {
  __builtin_prefetch(sets.links + a);
  __builtin_prefetch(sets.links + b);
}

template <class Rule>
FELZEN_VECTORISED_NARROW void visit(std::span<const Edge> sorted, SweepSets sets, Rule rule) {
  for (const Edge& edge : sorted) {
    const Edge& later = (&edge)[kLookAhead];
    prefetch_ends(sets, later.a, later.b);
    __builtin_prefetch(sets.sizes + later.a);
    __builtin_prefetch(sets.sizes + later.b);
    const u32 a = sets.find(edge.a);
    const u32 b = sets.find(edge.b);
    if ((a != b) & sets.joins(rule, a, b, key_weight(edge.key)))
      sets.join(rule, a, b, key_bits(edge.key));
  }
}

}  // namespace

FELZEN_VECTORISED_NARROW void BandedSweep::group_chunk(std::size_t chunk, Edge* spare) {
  Edge* const edges = edges_.data() + chunk * kChunk;
  const std::size_t count = std::min(kChunk, edges_.size() - chunk * kChunk);
  u8 band_of[kChunk];
  const Bands bands = bands_;  // Stores of bytes could change a member, for all the compiler knows.
  u32 place[Bands::kMost] = {};
  for (std::size_t i = 0; i < count; ++i) {
    const u32 band = bands.band_of(edges[i].key);
    band_of[i] = u8(band);
    ++place[band];
  }
  u16 start = 0;
  for (std::size_t band = 0; band < bands_.count(); ++band) {
    slices_[chunk * bands_.count() + band] = {start, u16(place[band]), 0};
    start += u16(std::exchange(place[band], start));
  }
  for (std::size_t i = 0; i < count; ++i) spare[place[band_of[i]]++] = edges[i];
  std::copy_n(spare, count, edges);
}

void BandedSweep::prepare(std::span<Edge> edges, std::size_t most_edges, ThreadPool& pool) {
  edges_ = edges;
  chunks_ = divide_up(edges.size(), kChunk);
  bands_.choose(edges);
  bands_at_once_ = edges.size() < kEdgesWorthThreads
                       ? 1
                       : std::min<std::size_t>(pool.threads(), kMostBandsAtOnce);
  slices_.reserve(divide_up(most_edges, kChunk) * Bands::kMost);
  room_.expect_at_most(2 * bands_at_once_ * (most_edges + kLookAhead));
  chunk_spares_.resize(std::max<std::size_t>(chunk_spares_.size(), pool.threads()));
  for (int worker = 0; worker < pool.threads(); ++worker)
    chunk_spares_[worker].reserve(std::min(most_edges, kChunk));
  pool.run(chunks_, [&](std::size_t chunk, int worker) {
    group_chunk(chunk, chunk_spares_[worker].data());
  });
}

template <class Rule>
std::span<const Edge> BandedSweep::picked(std::size_t chunk, std::size_t band) const {
  const Slice slice = slices_[chunk * bands_.count() + band];
  return edges_.subspan(chunk * kChunk + slice.start,
                        Rule::kFreezes ? slice.size : slice.for_size_pass);
}

// The band's edges that may still join something, sorted, in one half of `room`. No
// edge that is yet to be visited is lighter than `lightest`.
template <class Rule>
FELZEN_VECTORISED_NARROW std::span<Edge> BandedSweep::open(std::size_t band, float lightest,
                                                           SweepSets sets, Rule rule,
                                                           std::span<Edge> room) {
  // Copying first turns the slices into one run, in which prefetching can look ahead.
  Edge* const edges = room.data();
  Edge* const spare = room.data() + room.size() / 2;
  Edge* end = edges;
  for (std::size_t chunk = 0; chunk < chunks_; ++chunk)
    end = std::ranges::copy(picked<Rule>(chunk, band), end).out;
  std::fill_n(end, kLookAhead, Edge{});
  const bool beyond_cache = edges_.size() > kEdgesBeyondCache;
  std::size_t kept = 0;
  for (const Edge* next = edges; next != end; ++next) {
    prefetch_ends(sets, next[kLookAhead].a, next[kLookAhead].b);
    if (beyond_cache)
      prefetch_ends(sets, sets.parent(next[kLookAhead / 2].a), sets.parent(next[kLookAhead / 2].b));
    const Edge edge{sets.find(next->a), sets.find(next->b), next->key};
    // A refusal now need not be one at the edge's turn, unless it holds for the lightest.
    const bool possible = sets.joins(rule, edge.a, edge.b, lightest);
    edges[kept] = edge;
    kept += (edge.a != edge.b) & possible;
  }
  const std::span<Edge> sorted = radix_sort(std::span(edges, kept), spare,
                                            [](const Edge& edge) { return key_bits(edge.key); });
  if (!Rule::kFreezes) order_ties(sorted, sorted.data() == edges ? spare : edges);
  std::fill_n(sorted.data() + kept, kLookAhead, Edge{});
  return sorted;
}

template <class Rule>
std::size_t BandedSweep::largest_band() const {
  std::size_t largest = 0;
  for (std::size_t band = 0; band < bands_.count(); ++band) {
    std::size_t size = 0;
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk) size += picked<Rule>(chunk, band).size();
    largest = std::max(largest, size);
  }
  return largest;
}

// Each thread opens the next band, and visits it once those before have been visited. No component
// admits more than `highest`, which at a small k ends the main pass early.
template <class Rule>
void BandedSweep::sweep(SweepSets sets, Rule rule, float highest, ThreadPool& pool) {
  const std::size_t room_each = 2 * (largest_band<Rule>() + kLookAhead);
  most_gathered_ = std::max(most_gathered_, bands_at_once_ * room_each);
  Edge* const room = room_.grow_to(bands_at_once_ * room_each);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> turn = 0;
  pool.run(bands_at_once_, [&](std::size_t task, int /*worker*/) {
    for (std::size_t band = next++; band < bands_.count(); band = next++) {
      const std::span<const Edge> edges =
          open(band, bands_.lightest(turn), sets, rule, {room + task * room_each, room_each});
      while (turn != band) std::this_thread::yield();
      visit(edges, sets, rule);
      if constexpr (Rule::kFreezes) {
        if (!edges.empty())
          highest = std::max(highest, rule.threshold(key_bits(edges.back().key), 1));
        if (bands_.lightest(band + 1) > highest) next = bands_.count();
      }
      turn = band + 1;
    }
  });
}

void BandedSweep::main_pass(const SweepForest& forest, MainRule rule, ThreadPool& pool) {
  sweep(forest.sets(), rule, forest.highest_threshold(), pool);
}

// Few edges touch a small component. They are picked out in the order in which the tiles made
// them, which keeps their nodes in cache, and by swapping, which keeps the rest for other scales.
FELZEN_VECTORISED_NARROW void BandedSweep::pick_for_size_pass(std::size_t chunk,
                                                              const Node* named) {
  for (Slice& slice : std::span(&slices_[chunk * bands_.count()], bands_.count())) {
    Edge* const edges = edges_.data() + chunk * kChunk + slice.start;
    u32 picked = 0;
    for (u32 i = 0; i < slice.size; ++i) {
      if (named[edges[i].a].internal == named[edges[i].b].internal) continue;
      if (picked != i) std::swap(edges[picked], edges[i]);
      ++picked;
    }
    slice.for_size_pass = u16(picked);
  }
}

void BandedSweep::size_pass(const SweepForest& forest, SizeRule rule, ThreadPool& pool) {
  if (rule.min_size <= 1) return;
  // All large components share one name, so an edge between two names touches a small one.
  forest.name_small(rule, pool);
  pool.run(chunks_, [&](std::size_t chunk, int /*worker*/) {
    pick_for_size_pass(chunk, forest.sets().links);
  });
  sweep(forest.sets(), rule, HUGE_VALF, pool);
}

std::size_t BandedSweep::bytes() const {
  std::size_t total = slices_.bytes() + most_gathered_ * sizeof(Edge);
  for (const Buffer<Edge>& spare : chunk_spares_) total += spare.bytes();
  return total;
}

}  // namespace felzen
