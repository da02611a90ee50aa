#include "host/fh/basins.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

template <bool kDiagonals>
FELZEN_VECTORISED_NARROW void point(const TileWeights& weights, const Tile& tile, Scales scales,
                                    i32* __restrict lightest, std::int16_t* __restrict steps) {
  const int pitch = tile.pitch();
  const int begin = tile.cell(0, 0);
  const int end = tile.cell(tile.width, tile.height - 1);
  const u32* const right = weights.plane(0);
  const u32* const down = weights.plane(1);
  const u32* const falling = weights.plane(2);
  const u32* const rising = weights.plane(3);
  const i32 most_ever = greater(bit_cast<i32>(scales.greatest), 0);
  for (int cell = begin; cell < end; ++cell) {
    auto least = i32(kAbsentWeight);
    int step = 0;
    const auto offer = [&](u32 weight, int offset) {
      step = i32(weight) < least ? offset : step;
      least = lesser(least, i32(weight));
    };
    // In the order of the edges' ids, which decide among equal weights.
    if (kDiagonals) offer(falling[cell - pitch - 1], -pitch - 1);
    offer(down[cell - pitch], -pitch);
    offer(right[cell - 1], -1);
    offer(right[cell], 1);
    offer(down[cell], pitch);
    if (kDiagonals) offer(falling[cell], pitch + 1);
    if (kDiagonals) offer(rising[cell], 1 - pitch);
    if (kDiagonals) offer(rising[cell + pitch - 1], pitch - 1);
    lightest[cell] = least;
    const int unadmitted = least <= most_ever ? 0 : Basins::kFrozenStep;
    steps[cell] = std::int16_t(least <= bit_cast<i32>(scales.least) ? step : unadmitted);
  }
  for (const int first : {0, end}) {
    std::fill_n(lightest + first, begin, i32(kAbsentWeight));
    std::fill_n(steps + first, begin, 0);
  }
}

// A mutual pair is the lowest edge of a basin, and its first cell stands for it.
void link_along_steps(const std::int16_t* steps, int pitch, int end, u16* __restrict links,
                      u8* __restrict is_lowest) {
  for (int cell = 0; cell < end; ++cell) {
    const std::int16_t step = steps[cell];
    const auto mutual = [&](int offset) {
      return (step == std::int16_t(offset)) & (steps[cell + offset] == std::int16_t(-offset));
    };
    is_lowest[cell] = mutual(1) | mutual(pitch - 1) | mutual(pitch) | mutual(pitch + 1);
    links[cell] = (step == 0) | (step == Basins::kFrozenStep)
                      ? Basins::kNoBasin
                      : u16(u16(Basins::kMost + cell) + step);
  }
}

}  // namespace

// Each cell links to its neighbour, or else to a new basin.
FELZEN_VECTORISED_NARROW void Basins::link(const Tile& tile) {
  const int end = tile.cell(tile.width, tile.height - 1);
  u8* const is_lowest = is_lowest_.data();
  u16* const links = links_.data();
  link_along_steps(steps_.data(), tile.pitch(), end, links + kMost, is_lowest);
  std::fill(links + kMost + end, links + kMost + tile.cells(), kNoBasin);
  std::fill_n(is_lowest + end, kCellsPerWord, 0);
  u16* const lowest = lowest_cells_.data();
  lowest[kNoBasin] = 0;
  const auto flags = [is_lowest](int cell) { return flags_from(is_lowest + cell); };
  const auto count = u32(list_cells(0, end, lowest + 1, flags) - lowest);
  for (u32 basin = 0; basin < count; ++basin)
    links[basin] = links[kMost + lowest[basin]] = u16(basin);
  count_ = count;
}

// A pass in each direction shortens nearly every path to one link, with no branch to mispredict.
void Basins::follow_links(int cells) {
  u16* const links = links_.data();
  u16* const of_cell = links + kMost;
  u16* const sizes = sizes_.data();
  std::fill_n(sizes, count_, 0);
#pragma GCC unroll 4
  for (int cell = cells - 1; cell >= 0; --cell) of_cell[cell] = links[of_cell[cell]];
#pragma GCC unroll 4
  for (int cell = 0; cell < cells; ++cell) {
    u32 basin = links[links[links[of_cell[cell]]]];
    while (basin >= kMost) [[unlikely]]
      basin = links[basin];
    of_cell[cell] = u16(basin);
    ++sizes[basin];
  }
}

void Basins::find(const TileWeights& weights, const Tile& tile, int directions, Scales scales) {
  (directions == 4 ? point<true> : point<false>)(weights, tile, scales, lightest_.data(),
                                                 steps_.data());
  link(tile);
  follow_links(tile.cells());
  for (const RingEdge& edge : weights.ring_edges())
    steps_[edge.cell] &= std::int16_t(-(i32(edge.weight) >= lightest_[edge.cell]));
}

}  // namespace felzen
