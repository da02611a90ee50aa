// The input of flooding: a batch of pixel grids, or a caller's edge list.
#pragma once

#include <felzen/graph.hpp>

#include "cuda/core/edge.hpp"

namespace felzen::flood {

inline constexpr int kTileSide = 32;
inline constexpr u32 kTilePixels = kTileSide * kTileSide;
/// In the first plane of weights: the pixel is masked. Like an absent weight, it is no edge.
inline constexpr u32 kMaskedPixel = kNone;

/// One image's place in a batch, whose pixels and tiles are numbered end to end.
struct Grid {
  u32 first_pixel;
  u32 first_tile;
  int width;
  int height;

  FELZEN_HD u32 pixels() const { return u32(width) * u32(height); }
  FELZEN_HD u32 tiles_across() const { return divide_up(width, kTileSide); }
  FELZEN_HD u32 tiles() const { return tiles_across() * divide_up(height, kTileSide); }
  FELZEN_HD int tile_left(u32 tile) const {
    return (tile - first_tile) % tiles_across() * kTileSide;
  }
  FELZEN_HD int tile_top(u32 tile) const {
    return (tile - first_tile) / tiles_across() * kTileSide;
  }
  FELZEN_HD u32 pixel(int x, int y) const { return first_pixel + u32(y) * width + x; }
  FELZEN_HD int offset(int direction) const {
    return step_y(direction) * width + step_x(direction);
  }
  FELZEN_HD bool has_edge(int x, int y, int direction) const {
    return x + step_x(direction) < width && u32(y + step_y(direction)) < u32(height);
  }
};

struct Graph {
  u32 nodes;

  // For grids. The weights have one plane of `nodes` per direction.
  const Grid* grids;
  u32 grid_count;
  u32 tiles;
  int directions;
  u32* weights;

  // For an edge list.
  const WeightedEdge* list;
  const Edge* keyed_list;  ///< In its place, in the order of the ids.
  u32 list_size;
  const u32* sizes;  ///< Null for all 1.

  static Graph of_list(u32 nodes, std::span<const WeightedEdge> edges, const u32* sizes = nullptr) {
    Graph graph{};
    graph.sizes = sizes;
    graph.nodes = nodes;
    graph.list = edges.data();
    graph.list_size = u32(edges.size());
    return graph;
  }

  /// Counts one more image, and returns its entry for `grids`.
  Grid add_grid(int width, int height) {
    const Grid grid{nodes, tiles, width, height};
    nodes += grid.pixels();
    tiles += grid.tiles();
    ++grid_count;
    return grid;
  }

  FELZEN_HD bool is_grid() const { return grid_count != 0; }
  FELZEN_HD u32 edge_ids() const { return is_grid() ? nodes * kDirections : list_size; }
  FELZEN_HD u32& weight(u32 pixel, int direction) const {
    return weights[std::size_t{nodes} * direction + pixel];
  }
  FELZEN_HD bool masked(u32 node) const { return is_grid() && weight(node, 0) == kMaskedPixel; }

  FELZEN_HD u32 grid_of_pixel(u32 pixel) const {
    return last_starting_by(pixel, grid_count, [&](u32 i) { return grids[i].first_pixel; });
  }
  FELZEN_HD u32 grid_of_tile(u32 tile) const {
    return last_starting_by(tile, grid_count, [&](u32 i) { return grids[i].first_tile; });
  }

  FELZEN_HD static WeightedEdge unkeyed(Edge edge) {
    return {i32(edge.a), i32(edge.b), key_weight(edge.key)};
  }

  /// The key is `kNoKey` where there is no edge.
  FELZEN_HD Edge grid_edge(const Grid& grid, u32 pixel, int direction) const {
    const u32 bits = direction < directions ? weight(pixel, direction) : kAbsentWeight;
    if (bits >= kAbsentWeight) return {0, 0, kNoKey};
    return {pixel, pixel + grid.offset(direction), make_key(bits, grid_edge_id(pixel, direction))};
  }

  /// Invalid list entries count as absent: they are reported only after the job has run.
  FELZEN_HD Edge edge(u32 id) const {
    if (!is_grid()) {
      const WeightedEdge entry = keyed_list ? unkeyed(keyed_list[id]) : list[id];
      return is_valid(entry, nodes) ? keyed(entry, id) : Edge{0, 0, kNoKey};
    }
    const u32 pixel = id / kDirections;
    return grid_edge(grids[grid_of_pixel(pixel)], pixel, int(id % kDirections));
  }

  /// The lightest edge from `pixel` to a neighbour for which `wanted(neighbour)` holds.
  template <class Wanted>
  FELZEN_HD EdgeKey lightest_edge(u32 pixel, Wanted wanted) const {
    const Grid grid = grids[grid_of_pixel(pixel)];
    EdgeKey lightest = kNoKey;
    // No branch depends on a loaded value, so all loads are in flight together. A step that
    // wraps around a row's end meets an absent weight.
    FELZEN_UNROLL
    for (int side = 0; side < 2 * kDirections; ++side) {
      const int direction = side / 2;
      const bool backwards = side % 2;
      if (direction >= directions) continue;
      const u32 stepped = pixel + (backwards ? -1 : 1) * grid.offset(direction);
      const bool inside = stepped - grid.first_pixel < grid.pixels();
      const u32 neighbour = inside ? stepped : pixel;
      const u32 owner = backwards ? neighbour : pixel;
      const u32 bits = weight(owner, direction);
      const EdgeKey key = make_key(bits, grid_edge_id(owner, direction));
      if (wanted(neighbour) & inside & (bits < kAbsentWeight)) lightest = lesser(lightest, key);
    }
    return lightest;
  }
};

}  // namespace felzen::flood
