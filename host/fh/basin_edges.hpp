#pragma once

#include <array>
#include <cstddef>
#include <span>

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

  /// The stages last until the next call, and their edges are put in `room`.
  std::span<const Stage> list(const TileWeights& weights, const Tile& tile, int directions,
                              const u16* basin, Squares& squares, BasinEdge* room);

 private:
  static constexpr std::size_t kMostStages = 12;
  /// The bits above these cut each doubling of the weight into eight groups.
  static constexpr int kFineBits = 20;
  using ByGroup = std::array<u32, (kAbsentWeight >> kFineBits) + 1>;

  std::span<const Stage> allot_stages(ByGroup& counts, std::size_t total, BasinEdge* room);

  std::array<Stage, kMostStages + 1> stages_{};
};

}  // namespace felzen
