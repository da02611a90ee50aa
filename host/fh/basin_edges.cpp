#include "host/fh/basin_edges.hpp"

#include <algorithm>
#include <utility>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

template <bool kDiagonals>
FELZEN_VECTORISED_NARROW void pick(const Tile& tile, const u16* basin, Squares& squares) {
  squares.pick<kDiagonals>(tile, [basin, pitch = tile.pitch()](Square square, SquareEdge edge) {
    const auto [u, v, p, q] = edge;
    const auto basin_at = [&](Corner corner) {
      return basin[square.cell + corner_offset(corner, pitch)];
    };
    // Corners of one basin are as close as the lightest edge makes them.
    const auto distance = [&](Corner one, Corner other) {
      return Rank((square.rank(one, other) + 1) & -int{basin_at(one) != basin_at(other)});
    };
    const Rank to_p = lesser(distance(u, p), greater(distance(u, q), distance(q, p)));
    const Rank to_q = lesser(distance(u, q), greater(distance(u, p), distance(p, q)));
    const Rank bypass = lesser(greater(to_p, distance(p, v)), greater(to_q, distance(q, v)));
    return Rank(distance(u, v) - 1) < lesser(bypass, kAbsentRank);
  });
}

}  // namespace

// Turns each group's count into its first place.
std::span<const BasinEdges::Stage> BasinEdges::allot_stages(ByGroup& counts, std::size_t total,
                                                            BasinEdge* room) {
  constexpr std::size_t kFewEdges = 1024;
  const std::size_t least_per_stage = std::max(divide_up(total, kMostStages), kFewEdges);
  std::size_t stages = 0;
  u32 start = 0;
  i32 lightest = 0;
  for (u32 group = 0, end = 0; start < total; ++group) {
    if (counts[group] == 0) continue;
    end += std::exchange(counts[group], end);
    if (end - start < least_per_stage && end < total) continue;
    stages_[stages++] = {{room + start, end - start}, lightest};
    start = end;
    lightest = i32((group + 1) << kFineBits);
  }
  return {stages_.data(), stages};
}

std::span<const BasinEdges::Stage> BasinEdges::list(const TileWeights& weights, const Tile& tile,
                                                    int directions, const u16* basin,
                                                    Squares& squares, BasinEdge* room) {
  (directions == 4 ? pick<true> : pick<false>)(tile, basin, squares);
  ByGroup places{};
  for (int direction = 0; direction < directions; ++direction) {
    const u32* const plane = weights.plane(direction);
#pragma GCC unroll 4
    for (const u32 cell : squares.picked(direction)) ++places[plane[cell] >> kFineBits];
  }
  const std::span<const Stage> stages =
      allot_stages(places, squares.picked_count(directions), room);
  for (int direction = 0; direction < directions; ++direction) {
    const u32* const plane = weights.plane(direction);
    const u16* const other = basin + tile.offset(direction);
#pragma GCC unroll 2
    for (const u32 cell : squares.picked(direction)) {
      const BasinEdge edge{basin[cell], other[cell], i32(plane[cell])};
      room[places[plane[cell] >> kFineBits]++] = edge;
    }
  }
  return stages;
}

}  // namespace felzen
