#include "host/reference/banded_sweep.hpp"

#include <algorithm>

#include "host/reference/radix_sort.hpp"
#include "host/reference/vectorised.hpp"

namespace felzen {
namespace {

constexpr std::size_t kChunk = 16384;  // Places within one fit 16 bits.
constexpr std::size_t kLookAhead = 16;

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

void prefetch_ends(Forest forest, const Edge& edge) {
  __builtin_prefetch(forest.nodes + edge.a);
  __builtin_prefetch(forest.nodes + edge.b);
}

}  // namespace

FELZEN_VECTORISED void BandedSweep::group_chunk(std::size_t chunk, Edge* spare) {
  Edge* const edges = edges_.data() + chunk * kChunk;
  const std::size_t count = std::min(kChunk, edges_.size() - chunk * kChunk);
  u8 band_of[kChunk];
  bands_.classify({edges, count}, band_of);
  u32 place[Bands::kMost] = {};
  for (std::size_t i = 0; i < count; ++i) ++place[band_of[i]];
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
  // Sized for the worst content, so that the next frame of this size allocates nothing.
  slices_.reserve(divide_up(most_edges, kChunk) * Bands::kMost);
  band_.reserve(most_edges + kLookAhead);
  spare_.reserve(most_edges + kLookAhead);
  chunk_spares_.resize(std::max<std::size_t>(chunk_spares_.size(), pool.threads()));
  for (int worker = 0; worker < pool.threads(); ++worker)
    chunk_spares_[worker].reserve(std::min(most_edges, kChunk));
  pool.run(chunks_, [&](std::size_t chunk, int worker) {
    group_chunk(chunk, chunk_spares_[worker].data());
  });
}

template <class Rule>
std::span<Edge> BandedSweep::gather(std::size_t band, Forest forest, Rule rule) {
  // Copying first turns the slices into one run, in which prefetching can look ahead.
  Edge* const edges = band_.data();
  std::size_t count = 0;
  for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
    const Slice slice = slices_[chunk * bands_.count() + band];
    count = std::copy_n(edges_.data() + chunk * kChunk + slice.start,
                        Rule::kFreezes ? slice.size : slice.for_size_pass, edges + count) -
            edges;
  }
  largest_band_ = std::max(largest_band_, count);
  std::fill_n(edges + count, kLookAhead, Edge{});
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    prefetch_ends(forest, edges[i + kLookAhead]);
    const Edge edge{forest.find(edges[i].a), forest.find(edges[i].b), edges[i].key};
    // A refusal now need not be one at the edge's turn, unless it holds for the band's lightest.
    const bool possible =
        rule.joins(forest.nodes[edge.a], forest.nodes[edge.b], bands_.lightest(band));
    edges[kept] = edge;
    kept += (edge.a != edge.b) & possible;
  }
  return {edges, kept};
}

// Returns the weight bits of the heaviest edge that could have joined anything.
template <class Rule>
std::optional<u32> BandedSweep::sweep_band(std::size_t band, Forest forest, Rule rule) {
  const std::span<Edge> open = gather(band, forest, rule);
  if (open.empty()) return {};
  const std::span<Edge> sorted =
      radix_sort(open, spare_.data(), [](const Edge& edge) { return key_bits(edge.key); });
  if (!Rule::kFreezes)
    order_ties(sorted, sorted.data() == open.data() ? spare_.data() : band_.data());
  const Edge* const edges = sorted.data();
  std::fill_n(sorted.data() + sorted.size(), kLookAhead, Edge{});
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    prefetch_ends(forest, edges[i + kLookAhead]);
    forest.visit(rule, edges[i].a, edges[i].b, key_bits(edges[i].key));
  }
  return key_bits(sorted.back().key);
}

FELZEN_VECTORISED void BandedSweep::main_pass(std::span<Node> nodes, MainRule rule) {
  // No component admits more than this, which at a small k ends the pass early.
  u32 heaviest = 0;
  for (const Node& node : nodes) heaviest = std::max(heaviest, node.internal);
  for (std::size_t band = 0; band < bands_.count(); ++band) {
    if (bands_.lightest(band) > rule.threshold(heaviest, 1)) return;
    heaviest = std::max(heaviest, sweep_band(band, Forest{nodes.data()}, rule).value_or(0));
  }
}

// Few edges touch a small component. They are picked out in the order in which the tiles made
// them, which keeps their nodes in cache, and by swapping, which keeps the rest for other scales.
FELZEN_VECTORISED void BandedSweep::pick_for_size_pass(std::size_t chunk,
                                                       std::span<const Node> nodes) {
  for (Slice& slice : std::span(&slices_[chunk * bands_.count()], bands_.count())) {
    Edge* const edges = edges_.data() + chunk * kChunk + slice.start;
    u32 picked = 0;
    for (u32 i = 0; i < slice.size; ++i) {
      if (nodes[edges[i].a].internal == nodes[edges[i].b].internal) continue;
      if (picked != i) std::swap(edges[picked], edges[i]);
      ++picked;
    }
    slice.for_size_pass = u16(picked);
  }
}

FELZEN_VECTORISED void BandedSweep::size_pass(std::span<Node> nodes, SizeRule rule,
                                              ThreadPool& pool) {
  if (rule.min_size <= 1) return;
  // Internal differences are no longer needed. Each node's now names its root, if that is small.
  const Forest forest{nodes.data()};
  for (u32 node = 0; node < nodes.size(); ++node) {
    const u32 root = forest.find(node);
    nodes[node].internal = select(rule.seeks(nodes[root]), root, kNone);
  }
  pool.run(chunks_, [&](std::size_t chunk, int /*worker*/) { pick_for_size_pass(chunk, nodes); });
  for (std::size_t band = 0; band < bands_.count(); ++band) sweep_band(band, forest, rule);
}

std::size_t BandedSweep::bytes() const {
  std::size_t total = slices_.bytes() + 2 * largest_band_ * sizeof(Edge);
  for (const Buffer<Edge>& spare : chunk_spares_) total += spare.bytes();
  return total;
}

}  // namespace felzen
