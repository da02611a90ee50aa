#pragma once

#include <numeric>
#include <utility>

#include "cuda/core/forest.hpp"

namespace felzen {

/// Disjoint sets of a tile's cells. Every cell names its root directly, and a join relabels the
/// smaller set. Sets are small here, so that beats union-find, whose walks the CPU mispredicts.
struct CellSets {
  u16* root;
  u16* next;    ///< Each set is a ring.
  Node* nodes;  ///< Meaningful at roots.

  void separate(int cells) const {
    std::iota(root, root + cells, u16{0});
    std::iota(next, next + cells, u16{0});
  }

  void join(u32 a, u32 b, u32 weight) const {
    const u32 size_a = nodes[a].size();
    const u32 size_b = nodes[b].size();
    const u32 swap = select(size_a < size_b, a ^ b, 0);
    const auto kept = u16(a ^ swap);
    const auto lost = u16(b ^ swap);
    nodes[kept] = Node::root(size_a + size_b, weight);
    // Going round a shorter ring more than once is harmless, and spares most joins a branch.
    constexpr u32 kAlwaysRelabelled = 4;
    u16 cell = lost;
    for (u32 i = 0; i < kAlwaysRelabelled; ++i, cell = next[cell]) root[cell] = kept;
    if (lesser(size_a, size_b) > kAlwaysRelabelled)
      for (; cell != lost; cell = next[cell]) root[cell] = kept;
    std::swap(next[kept], next[lost]);
  }
};

}  // namespace felzen
