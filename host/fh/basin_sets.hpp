#pragma once

#include <cstddef>
#include <span>

#include <felzen/memory.hpp>
#include "cuda/core/forest.hpp"
#include "host/fh/basin_edges.hpp"
#include "host/fh/basins.hpp"

namespace felzen {

/// Basins that have joined. Their pixels form one component as far as the level has risen, and
/// the others are still alone. Weights are given as bits.
struct alignas(16) BasinSet {
  /// How far the component is certain to rise: it admits any edge up to here, and nothing that the
  /// tile cannot decide happens to it sooner.
  i32 level;
  i32 ceiling;  ///< The level never passes this, whatever joins.
  i32 joined;   ///< The weight at which the last basin joined, or the lowest edge of the only one.
  u32 size;     ///< Of the whole basins.
};

/// The main pass on a tile's basins, as far as it can be decided without visiting their pixels.
///
/// A component is no larger than its basins, and its internal difference is no less than `joined`.
/// So the threshold computed from those is never above the true one.
class BasinSets {
 public:
  /// Uses up the edges. `spare` has room for as many.
  void sweep(const Basins& basins, std::span<const RingEdge> ring_edges,
             std::span<const BasinEdges::Stage> stages, BasinEdge* spare, MainRule rule);

  /// The basin that stands for each one's set.
  const u16* root() const { return root_.data(); }
  /// By root.
  BasinSet* sets() const { return sets_.data(); }
  std::size_t bytes() const { return root_.bytes() + next_.bytes() + sets_.bytes(); }

 private:
  void separate(const Basins& basins, std::span<const RingEdge> ring_edges, MainRule rule);
  std::span<BasinEdge> still_open(std::span<BasinEdge> edges, i32 reached, BasinEdge* stops);
  void visit(std::span<const BasinEdge> sorted, MainRule rule);

  Buffer<u16> root_{Basins::kMost};
  Buffer<u16> next_{Basins::kMost};  ///< Each set is a ring.
  Buffer<BasinSet> sets_{Basins::kMost};
};

}  // namespace felzen
