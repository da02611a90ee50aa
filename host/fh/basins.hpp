#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <felzen/memory.hpp>
#include "host/fh/cell_list.hpp"
#include "host/fh/tile_weights.hpp"

namespace felzen {

/// The values of k that share the tiles' work. What joins at the least joins at all of them.
struct Scales {
  float least;
  float greatest;
};

/// The trees that form when each pixel of a tile points along its lightest edge.
///
/// Weights rise away from a tree's lowest edge, so its pixels join in the order of their lightest
/// edges, and each before any other edge of its own is visited.
class Basins {
 public:
  /// For the ring, and for pixels without an edge that they would admit.
  static constexpr u16 kNoBasin = 0;
  static constexpr std::size_t kMost = Tile::kMostCells / 2 + 1;

  /// The step of a pixel that admits none of its edges at any scale, and so stays alone.
  static constexpr std::int16_t kFrozenStep = 0x7fff;

  void find(const TileWeights& weights, const Tile& tile, int directions, Scales scales);

  /// `kNoBasin` included.
  u32 count() const { return count_; }
  u32 size(u32 basin) const { return sizes_[basin]; }
  /// The weight bits of a basin's lowest edge.
  i32 floor(u32 basin) const { return lightest_[lowest_cells_[basin]]; }

  // These are by cell.
  const u16* basin() const { return links_.data() + kMost; }
  /// The weight bits of the lightest edge within the tile.
  const i32* lightest() const { return lightest_.data(); }
  /// How many cells that edge leads on. 0 or `kFrozenStep` unless the pixel admits it at every
  /// scale and has no lighter ring edge.
  const std::int16_t* step() const { return steps_.data(); }

  std::size_t bytes() const {
    return lightest_.bytes() + steps_.bytes() + is_lowest_.bytes() + lowest_cells_.bytes() +
           links_.bytes() + sizes_.bytes();
  }

 private:
  void link(const Tile& tile);
  void follow_links(int cells);

  Buffer<i32> lightest_{Tile::kMostCells};
  Buffer<std::int16_t> steps_{Tile::kMostCells};
  Buffer<u8> is_lowest_{Tile::kMostCells + kCellsPerWord};
  Buffer<u16> lowest_cells_{kMost + kCellsPerWord};
  /// First the basins, which link to themselves, and then the cells.
  Buffer<u16> links_{kMost + Tile::kMostCells};
  Buffer<u16> sizes_{kMost};
  u32 count_ = 0;
};

static_assert(Basins::kMost + Tile::kMostCells <= 1 << 16, "a link must fit 16 bits");

}  // namespace felzen
