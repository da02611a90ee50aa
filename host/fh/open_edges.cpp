#include "host/fh/open_edges.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"
#include "host/fh/square.hpp"

namespace felzen {
namespace {

// Of two sides that join the same components, marks the heavier.
template <Side kOne, Side kOther>
int heavier_twin(const Square& square, bool parallel) {
  const int heavier = square.lighter<kOne, kOther>() ? 1 << kOne : 1 << kOther;
  return parallel ? heavier : 0;
}

// Sides that share a corner are parallel when their other corners are in one component.
int outweighed_sides(const Square& square, const u16* corner, int pitch) {
  const bool top = corner[0] == corner[1];
  const bool left = corner[0] == corner[pitch];
  const bool right = corner[1] == corner[pitch + 1];
  const bool bottom = corner[pitch] == corner[pitch + 1];
  const bool falling = corner[0] == corner[pitch + 1];
  const bool rising = corner[1] == corner[pitch];
  return heavier_twin<kTop, kFalling>(square, right) | heavier_twin<kTop, kRising>(square, left) |
         heavier_twin<kBottom, kFalling>(square, left) |
         heavier_twin<kBottom, kRising>(square, right) |
         heavier_twin<kLeft, kFalling>(square, bottom) | heavier_twin<kLeft, kRising>(square, top) |
         heavier_twin<kRight, kFalling>(square, top) |
         heavier_twin<kRight, kRising>(square, bottom) | heavier_twin<kTop, kLeft>(square, rising) |
         heavier_twin<kBottom, kRight>(square, rising) |
         heavier_twin<kTop, kRight>(square, falling) |
         heavier_twin<kBottom, kLeft>(square, falling) |
         heavier_twin<kTop, kBottom>(square, left & right) |
         heavier_twin<kLeft, kRight>(square, top & bottom);
}

// Appends the cells whose edge in one direction stays within the tile and is worth listing.
template <int kDirection>
u16* list_direction(const Tile& tile, const u16* component, const u8* marks, u16* __restrict out) {
  const int pitch = tile.pitch();
  const u16* const other = component + tile.offset(kDirection);
  const int end = tile.cell(tile.width, tile.height - 1);
  for (int first = tile.cell(0, 0); first < end; first += kCellsAtOnce) {
    const int count = std::min(kCellsAtOnce, end - first);
    u8 kept[kCellsAtOnce];
    for (int i = 0; i < count; ++i) {
      const int cell = first + i;
      kept[i] = !marked<kDirection>(marks, cell, pitch) & (component[cell] != other[cell]) &
                (std::max(component[cell], other[cell]) != TileComponents::kNoComponent);
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) {
      *out = u16(first + i);
      out += kept[i];
    }
  }
  return out;
}

// `cells[d]` to `cells[d + 1]` become the listed cells of direction d.
template <bool kDiagonals>
FELZEN_VECTORISED void list_inner(const TileWeights& weights, const Tile& tile,
                                  const u16* component, u8* marks, u16** cells) {
  mark_squares<kDiagonals>(weights, tile, marks,
                           [component, pitch = tile.pitch()](const Square& square, int cell) {
                             return outweighed_sides(square, component + cell, pitch);
                           });
  cells[1] = list_direction<0>(tile, component, marks, cells[0]);
  cells[2] = list_direction<1>(tile, component, marks, cells[1]);
  if (!kDiagonals) return;
  cells[3] = list_direction<2>(tile, component, marks, cells[2]);
  cells[4] = list_direction<3>(tile, component, marks, cells[3]);
}

Edge* list_leaving(const TileWeights& weights, const Tile& tile, TileComponents components,
                   int image_width, int direction, Edge* out) {
  const int dx = step_x(direction);
  const int dy = step_y(direction);
  for (int y = 0; y < tile.height; ++y) {
    const bool row_leaves = y + dy < 0 || y + dy >= tile.height;
    for (int x = row_leaves ? 0 : tile.width - dx; x < tile.width; ++x) {
      const int cell = tile.cell(x, y);
      const u32 weight = weights.plane(direction)[cell];
      if (weight == kAbsentWeight) continue;
      const u32 pixel = u32(tile.top + y) * image_width + tile.left + x;
      *out++ = {components.first_node + components.of_cell[cell], pixel + dy * image_width + dx,
                make_key(weight, grid_edge_id(pixel, direction))};
    }
  }
  return out;
}

Edge* write_inner(const TileWeights& weights, const Tile& tile, TileComponents components,
                  int image_width, int direction, std::span<const u16> cells, Edge* out) {
  const u32* const plane = weights.plane(direction);
  const u16* const other = components.of_cell + tile.offset(direction);
  const u32 pitch = tile.pitch();
  // Multiplying by this and shifting divides any 16-bit cell by the pitch exactly.
  const u64 reciprocal = (u64{1} << 32) / pitch + 1;
  const u32 corner = u32(tile.top - 1) * image_width + tile.left - 1;
  const u32 skip = image_width - pitch;
  for (const u32 cell : cells) {
    const u32 pixel = corner + cell + u32(cell * reciprocal >> 32) * skip;
    *out++ = {components.first_node + components.of_cell[cell], components.first_node + other[cell],
              make_key(plane[cell], grid_edge_id(pixel, direction))};
  }
  return out;
}

}  // namespace

EdgeRange OpenEdges::append(const TileWeights& weights, const Tile& tile, TileComponents components,
                            int image_width, int directions, ComponentGraph& graph) {
  u16* cells[kDirections + 1] = {cells_.data()};
  (directions == 4 ? list_inner<true> : list_inner<false>)(weights, tile, components.of_cell,
                                                           marks_.data(), cells);
  Edge* const leaving = leaving_.data();
  Edge* leaving_end = leaving;
  for (int direction = 0; direction < directions; ++direction)
    leaving_end = list_leaving(weights, tile, components, image_width, direction, leaving_end);

  const std::size_t inner_count = cells[directions] - cells[0];
  const std::size_t leaving_count = leaving_end - leaving;
  const auto added = graph.add_edges(inner_count + leaving_count);
  Edge* out = added.items;
  for (int direction = 0; direction < directions; ++direction)
    out = write_inner(weights, tile, components, image_width, direction,
                      {cells[direction], cells[direction + 1]}, out);
  std::copy(leaving, leaving_end, out);
  return {added.first + inner_count, leaving_count};
}

}  // namespace felzen
