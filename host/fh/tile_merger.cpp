#include "host/fh/tile_merger.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

constexpr u16 kNoComponent = TileComponents::kNoComponent;
constexpr u32 kUpperHalf = 0xffff0000;

// Puts each cell in the component of its basin, and lists those that may have come after the last
// basin. `flooded` holds a basin's component, under the upper half of that weight.
u16* flood(int cells, const u16* basin_of, const i32* lightest, const u32* flooded,
           u16* __restrict component, u16* late_cells) {
  constexpr int kCellsAtOnce = 2048;
  for (int first = 0; first < cells; first += kCellsAtOnce) {
    const int count = std::min(kCellsAtOnce, cells - first);
    u32 found[kCellsAtOnce];
    u8 late[kCellsAtOnce + kCellsPerWord];
    for (int i = 0; i < count; ++i) found[i] = flooded[basin_of[first + i]];
    for (int i = 0; i < count; ++i) {
      component[first + i] = u16(found[i]);
      late[i] = lightest[first + i] > i32(found[i] & kUpperHalf);
    }
    std::fill_n(late + count, kCellsPerWord, 0);
    late_cells = list_cells(first, first + count, late_cells,
                            [&](int cell) { return flags_from(late + (cell - first)); });
  }
  return late_cells;
}

FELZEN_VECTORISED_NARROW void write_nodes(const Tile& tile, TileComponents components,
                                          int image_width, i32* node_of) {
  for (int y = 0; y < tile.height; ++y) {
    const u16* const row = components.of_cell + tile.cell(0, y);
    i32* const out = node_of + std::size_t(tile.top + y) * image_width + tile.left;
    for (int x = 0, width = tile.width; x < width; ++x)
      out[x] = row[x] == kNoComponent ? kMaskedLabel : i32(components.first_node + row[x]);
  }
}

// Going backwards leaves the first pixel of each.
void add_first_pixels(const Tile& tile, TileComponents components, int image_width,
                      ComponentGraph& graph) {
  const auto added = graph.add_first_items(components.first_node, components.count);
  u32* const first_pixel = added.items;
  for (int y = tile.height - 1; y >= 0; --y) {
    const u16* const row = components.of_cell + tile.cell(0, y);
    const u32 start = u32(tile.top + y) * image_width + tile.left;
#pragma GCC unroll 8
    for (int x = tile.width - 1; x >= 0; --x)
      if (row[x] != kNoComponent) first_pixel[row[x]] = start + x;
  }
}

}  // namespace

// A set of basins is wet if its level has reached its lowest edge. Those come first, and then the
// pixels above their sets' levels, each alone.
FELZEN_VECTORISED_NARROW TileComponents TileMerger::add_components(const Tile& tile,
                                                                   ComponentGraph& graph) {
  const u16* const root = sets_.root();
  BasinSet* const sets = sets_.sets();
  u32* const flooded = flooded_.data();
  u16* const roots = roots_.data();
  const u32 basins = basins_.count();
  u32 root_count = 0;
  for (u32 basin = 0; basin < basins; ++basin) {
    roots[root_count] = u16(basin);
    root_count += root[basin] == basin;
  }
  u32 wet_count = 0;
  for (const u16 basin : std::span(roots, root_count)) {
    const bool wet = sets[basin].joined <= sets[basin].level;
    flooded[basin] = select(wet, (sets[basin].joined & kUpperHalf) | wet_count, kNone);
    roots[wet_count] = basin;
    wet_count += wet;
  }
  for (u32 basin = 0; basin < basins; ++basin) flooded[basin] = flooded[root[basin]];

  const u16* const basin_of = basins_.basin();
  const i32* const lightest = basins_.lightest();
  u16* const component = component_.data();
  u16* const late_cells = late_cells_.data();
  const std::size_t late_count =
      flood(tile.cells(), basin_of, lightest, flooded, component, late_cells) - late_cells;
  u32 count = wet_count;
  for (const u32 cell : std::span(late_cells, late_count)) {
    if (lightest[cell] == i32(kAbsentWeight) && weights_.masked(int(cell))) continue;
    BasinSet& set = sets[root[basin_of[cell]]];
    const bool joins = lightest[cell] <= set.level;
    set.joined = greater(set.joined, i32(select(joins, lightest[cell], 0)));
    set.size -= !joins;
    component[cell] = u16(select(joins, component[cell], count));
    count += !joins;
  }

  const auto added = graph.add_nodes(count);
  std::transform(roots, roots + wet_count, added.items,
                 [sets](u16 basin) { return Node::root(sets[basin].size, sets[basin].joined); });
  std::fill(added.items + wet_count, added.items + count, Node::root(1));
  return {component, basins_.step(), u32(added.first), count};
}

EdgeRange TileMerger::merge(const RowBlur& image, const Tile& tile, int directions, Scales scales,
                            ComponentGraph& graph, i32* node_of) {
  weights_.compute(image, tile, directions);
  basins_.find(weights_, tile, directions, scales);
  squares_.rank(weights_, tile, directions);
  auto* const room = reinterpret_cast<BasinEdge*>(edge_room_.data());
  const auto stages = edges_.list(weights_, tile, directions, basins_.basin(), squares_, room);
  sets_.sweep(basins_, weights_.ring_edges(), stages, room + squares_.picked_count(directions),
              MainRule{scales.least});
  const TileComponents components = add_components(tile, graph);
  const int width = image.source().width;
  write_nodes(tile, components, width, node_of);
  add_first_pixels(tile, components, width, graph);
  return append_open_edges(weights_, tile, components, width, directions, squares_,
                           reinterpret_cast<InnerEdge*>(edge_room_.data()), graph);
}

std::size_t TileMerger::bytes() const {
  return weights_.bytes() + basins_.bytes() + squares_.bytes() + sets_.bytes() + flooded_.bytes() +
         roots_.bytes() + late_cells_.bytes() + component_.bytes() + edge_room_.bytes();
}

}  // namespace felzen
