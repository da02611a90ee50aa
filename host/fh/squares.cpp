#include "host/fh/squares.hpp"

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

// Counts the lighter sides of each side, in four bits apiece.
u32 packed_ranks(const std::array<i32, kSides>& weight) {
  constexpr u32 kInOrderOfIds = 0x543210;
  u32 ranks = kInOrderOfIds;
#pragma GCC unroll 6
  for (int later = 0; later < kSides; ++later) {
#pragma GCC unroll 6
    for (int earlier = 0; earlier < later; ++earlier)
      ranks += u32{weight[later] < weight[earlier]} * ((1 << 4 * earlier) - (1 << 4 * later));
    ranks += (weight[later] + 1U) >> 31 << 3 << 4 * later;
  }
  return ranks;
}

template <bool kDiagonals>
FELZEN_VECTORISED_NARROW void rank_all(const TileWeights& weights, const Tile& tile,
                                       u8* __restrict pairs) {
  const int pitch = tile.pitch();
  const int end = tile.cell(tile.width, tile.height - 1);
  const u32* const right = weights.plane(0);
  const u32* const down = weights.plane(1);
  const u32* const falling = weights.plane(2);
  const u32* const rising = weights.plane(3);
  for (int i = 0; i < end; ++i) {
    const u32 ranks =
        packed_ranks({i32(right[i]), i32(down[i]), i32(kDiagonals ? falling[i] : kAbsentWeight),
                      i32(down[i + 1]), i32(right[i + pitch]),
                      i32(kDiagonals ? rising[i + pitch] : kAbsentWeight)});
    for (std::size_t pair = 0; pair < kSides / 2; ++pair)
      pairs[pair * Tile::kMostCells + i] = u8(ranks >> 8 * pair);
  }
}

}  // namespace

void Squares::rank(const TileWeights& weights, const Tile& tile, int directions) {
  (directions == 4 ? rank_all<true> : rank_all<false>)(weights, tile, ranks_.data());
}

}  // namespace felzen
