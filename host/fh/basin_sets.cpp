#include "host/fh/basin_sets.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "host/base/radix_sort.hpp"
#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

BasinSet risen(MainRule rule, i32 ceiling, i32 joined, u32 size) {
  return {lesser(ceiling, bit_cast<i32>(rule.threshold(joined, size))), ceiling, joined, size};
}

void cap(BasinSet& set, i32 weight) {
  set.level = lesser(set.level, weight);
  set.ceiling = lesser(set.ceiling, weight);
}

FELZEN_VECTORISED_NARROW std::span<BasinEdge> sort(std::span<BasinEdge> edges, BasinEdge* spare) {
  return radix_sort(edges, spare, [](const BasinEdge& edge) { return u32(edge.weight); });
}

}  // namespace

FELZEN_VECTORISED_NARROW void BasinSets::separate(const Basins& basins,
                                                  std::span<const RingEdge> ring_edges,
                                                  MainRule rule) {
  u16* const root = root_.data();
  u16* const next = next_.data();
  BasinSet* const sets = sets_.data();
  const u32 count = basins.count();
  std::iota(root, root + count, u16{0});
  std::iota(next, next + count, u16{0});
  for (u32 basin = 1; basin < count; ++basin)
    sets[basin] = risen(rule, bit_cast<i32>(rule.k), basins.floor(basin), basins.size(basin));
  sets[Basins::kNoBasin] = {-1, -1, 0, 0};
  for (const RingEdge& edge : ring_edges) cap(sets[basins.basin()[edge.cell]], i32(edge.weight));
}

// Leaves the edges between sets that are both still rising at `reached`. An edge to a set that has
// stopped needs no place in the order: it just puts a ceiling on the other.
FELZEN_VECTORISED_NARROW std::span<BasinEdge> BasinSets::still_open(std::span<BasinEdge> edges,
                                                                    i32 reached, BasinEdge* stops) {
  const u16* const root = root_.data();
  BasinSet* const sets = sets_.data();
  std::size_t count = 0;
  std::size_t stop_count = 0;
  for (const BasinEdge& edge : edges) {
    const std::size_t a = root[edge.a];
    const std::size_t b = root[edge.b];
    const bool a_rises = sets[a].level >= reached;
    const bool b_rises = sets[b].level >= reached;
    const auto whole = bit_cast<u64>(edge);
    edges[count] = stops[stop_count] = bit_cast<BasinEdge>(whole);
    count += (a != b) & a_rises & b_rises;
    stop_count += a_rises != b_rises;
  }
  for (const BasinEdge edge : std::span(stops, stop_count)) {
    cap(sets[root[edge.a]], edge.weight);
    cap(sets[root[edge.b]], edge.weight);
  }
  return edges.first(count);
}

// Every basin names its root directly, and a join relabels the smaller set. Sets are small here,
// so that beats union-find, whose walks the CPU mispredicts.
FELZEN_VECTORISED_NARROW void BasinSets::visit(std::span<const BasinEdge> sorted, MainRule rule) {
  u16* const root = root_.data();
  u16* const next = next_.data();
  BasinSet* const sets = sets_.data();
  for (const BasinEdge edge : sorted) {
    const u32 a = root[edge.a];
    const u32 b = root[edge.b];
    if (a == b) continue;
    if (edge.weight > lesser(sets[a].level, sets[b].level)) {
      cap(sets[a], edge.weight);
      cap(sets[b], edge.weight);
      continue;
    }
    const u32 size_a = sets[a].size;
    const u32 size_b = sets[b].size;
    const u32 swap = select(size_a < size_b, a ^ b, 0);
    const auto kept = u16(a ^ swap);
    const auto lost = u16(b ^ swap);
    sets[kept] =
        risen(rule, lesser(sets[a].ceiling, sets[b].ceiling), edge.weight, size_a + size_b);
    // Going round a shorter ring more than once is harmless, and spares most joins a branch.
    constexpr u32 kAlwaysRelabelled = 4;
    u16 basin = lost;
    for (u32 i = 0; i < kAlwaysRelabelled; ++i, basin = next[basin]) root[basin] = kept;
    for (; root[basin] != kept; basin = next[basin]) root[basin] = kept;
    std::swap(next[kept], next[lost]);
  }
}

// Most edges are of no use by their turn. Going through them in a few stages, by weight, spares
// those the sort.
void BasinSets::sweep(const Basins& basins, std::span<const RingEdge> ring_edges,
                      std::span<const BasinEdges::Stage> stages, BasinEdge* spare, MainRule rule) {
  separate(basins, ring_edges, rule);
  for (const auto [edges, lightest] : stages) {
    if (lightest > bit_cast<i32>(rule.k)) return;
    visit(sort(lightest > 0 ? still_open(edges, lightest, spare) : edges, spare), rule);
  }
}

}  // namespace felzen
