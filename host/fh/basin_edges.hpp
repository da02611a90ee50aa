#pragma once

#include <array>
#include <cstddef>
#include <span>

#include <felzen/memory.hpp>
#include "host/fh/squares.hpp"

namespace felzen {

struct BasinEdge {
  u16 a;
  u16 b;
  i32 weight;
};

/// Lists the edges between a tile's basins that can be some component's lightest. The heaviest
/// edge of a cycle cannot, and squares of four cells show most such cycles.
class BasinEdges {
 public:
  /// Edges in any order, and no lighter than those of the stages before.
  struct Stage {
    std::span<BasinEdge> edges;
    i32 lightest;  ///< No edge is lighter.
  };

  /// Valid until the next call.
  std::span<const Stage> list(const TileWeights& weights, const Tile& tile, int directions,
                              const u16* basin, Squares& squares);

  std::size_t bytes() const { return edges_.bytes(); }

 private:
  static constexpr std::size_t kMostStages = 12;
  /// The bits above these cut each doubling of the weight into eight groups.
  static constexpr int kFineBits = 20;
  using ByGroup = std::array<u32, (kAbsentWeight >> kFineBits) + 1>;

  std::span<const Stage> allot_stages(ByGroup& counts, std::size_t total);

  Buffer<BasinEdge> edges_{kDirections * Tile::kMostCells};
  std::array<Stage, kMostStages + 1> stages_{};
};

}  // namespace felzen
