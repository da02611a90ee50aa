#include "host/reference/banded_sweep.hpp"

#include <algorithm>
#include <bit>

#include "host/reference/radix_sort.hpp"
#include "host/reference/vectorised.hpp"

namespace felzen {
namespace {

constexpr std::size_t kChunk = 16384;
constexpr std::size_t kSmallestBand = 256;
constexpr std::size_t kSamplesPerBand = 16;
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

// Quantiles of whole keys, so that even equal weights spread over bands of equal size.
void BandedSweep::choose_bands() {
  bands_ = std::bit_floor(std::clamp<std::size_t>(edges_.size() / kSmallestBand, 1, kMostBands));
  first_key_[0] = 0;
  if (bands_ == 1) return;
  const std::size_t count = bands_ * (edges_.size() < kChunk ? 4 : kSamplesPerBand);
  EdgeKey samples[kMostBands * kSamplesPerBand];
  for (std::size_t i = 0; i < count; ++i)
    samples[i] = edges_[hash(i) * u64{edges_.size()} >> 32].key;
  std::sort(samples, samples + count);
  for (std::size_t band = 1; band < bands_; ++band)
    first_key_[band] = samples[band * count / bands_];
}

FELZEN_VECTORISED void BandedSweep::group_chunk(std::size_t chunk, Edge* spare) {
  Edge* const edges = edges_.data() + chunk * kChunk;
  const std::size_t count = std::min(kChunk, edges_.size() - chunk * kChunk);
  u8 band_of[kChunk];
  std::fill_n(band_of, count, 0);
  // A binary search for all edges at once, so that no search waits for its own last step.
  for (std::size_t step = bands_ / 2; step > 0; step /= 2)
    for (std::size_t i = 0; i < count; ++i)
      band_of[i] += u8(step & -std::size_t{edges[i].key >= first_key_[band_of[i] + step]});
  u32 place[kMostBands] = {};
  for (std::size_t i = 0; i < count; ++i) ++place[band_of[i]];
  u32* const starts = starts_.data() + chunk * (bands_ + 1);
  starts[0] = 0;
  for (std::size_t band = 0; band < bands_; ++band)
    starts[band + 1] = starts[band] + std::exchange(place[band], starts[band]);
  for (std::size_t i = 0; i < count; ++i) spare[place[band_of[i]]++] = edges[i];
  std::copy_n(spare, count, edges);
}

void BandedSweep::prepare(std::span<Edge> edges, std::size_t most_edges, ThreadPool& pool) {
  edges_ = edges;
  chunks_ = divide_up(edges.size(), kChunk);
  choose_bands();
  // Sized for the worst content, so that the next frame of this size allocates nothing.
  starts_.reserve(divide_up(most_edges, kChunk) * (kMostBands + 1));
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
    const u32* const starts = starts_.data() + chunk * (bands_ + 1) + band;
    const Edge* const slice = edges_.data() + chunk * kChunk;
    count = std::copy(slice + starts[0], slice + starts[1], edges + count) - edges;
  }
  largest_band_ = std::max(largest_band_, count);
  std::fill_n(edges + count, kLookAhead, Edge{});
  std::size_t kept = 0;
  for (std::size_t i = 0; i < count; ++i) {
    prefetch_ends(forest, edges[i + kLookAhead]);
    const Edge edge{forest.find(edges[i].a), forest.find(edges[i].b), edges[i].key};
    // A refusal now need not be one at the edge's turn, unless it holds for the band's lightest.
    const bool possible =
        rule.joins(forest.nodes[edge.a], forest.nodes[edge.b], key_weight(first_key_[band]));
    edges[kept] = edge;
    kept += (edge.a != edge.b) & possible;
  }
  return {edges, kept};
}

template <class Rule>
void BandedSweep::sweep_bands(Forest forest, Rule rule) {
  for (std::size_t band = 0; band < bands_ && !edges_.empty(); ++band) {
    const std::span<Edge> open = gather(band, forest, rule);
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
  }
}

FELZEN_VECTORISED void BandedSweep::sweep(Forest forest, MainRule rule) {
  sweep_bands(forest, rule);
}

FELZEN_VECTORISED void BandedSweep::sweep(Forest forest, SizeRule rule) {
  if (rule.min_size > 1) sweep_bands(forest, rule);
}

std::size_t BandedSweep::bytes() const {
  std::size_t total = starts_.bytes() + 2 * largest_band_ * sizeof(Edge);
  for (const Buffer<Edge>& spare : chunk_spares_) total += spare.bytes();
  return total;
}

}  // namespace felzen
