#include "host/fh/tile_merger.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"
#include "host/fh/cell_sets.hpp"

namespace felzen {
namespace {

// Returns the graph's number for the first.
u32 append_roots(const Node* nodes, std::span<const u16> cells, ComponentGraph& graph) {
  const auto added = graph.add_nodes(cells.size());
  std::ranges::transform(cells, added.items, [nodes](u16 cell) {
    return Node::root(nodes[cell].size(), nodes[cell].internal & ~Node::kFrozen);
  });
  return u32(added.first);
}

}  // namespace

FELZEN_VECTORISED void TileMerger::sweep(const Tile& tile, std::span<const CellEdge> edges,
                                         MainRule rule) {
  Node* const nodes = nodes_.data();
  std::fill_n(nodes, tile.cells(), Node::root(0, Node::kFrozen));
  for (int y = 0; y < tile.height; ++y)
    for (int cell = tile.cell(0, y), end = cell + tile.width; cell < end; ++cell)
      nodes[cell] = Node::root(!weights_.masked(cell));
  const CellSets sets{root_.data(), next_.data(), nodes};
  sets.separate(tile.cells());
  for (const CellEdge edge : edges) {
    const u32 a = sets.root[edge.a];
    const u32 b = sets.root[edge.b];
    if (a == b) continue;
    // The flags alone decide most stops, long before the divisions would.
    if (!((nodes[a].internal | nodes[b].internal) & Node::kFrozen) &&
        rule.joins(nodes[a], nodes[b], bit_cast<float>(edge.weight()))) {
      sets.join(a, b, edge.weight());
    } else {
      nodes[a].internal |= Node::kFrozen;
      nodes[b].internal |= Node::kFrozen;
    }
  }
}

FELZEN_VECTORISED u32 TileMerger::export_components(const Source& source, const Tile& tile,
                                                    ComponentGraph& graph, i32* node_of) {
  constexpr u16 kNoComponent = TileComponents::kNoComponent;
  const Node* const nodes = nodes_.data();
  const u16* const root = root_.data();
  u16* const number = next_.data();  // The rings are no longer needed.
  u16* const component = component_.data();
  u16* const listed = component;  // Until the cells' components replace them.
  const int cells = tile.cells();
  u32 count = 0;
  for (int cell = 0; cell < cells; ++cell) {
    listed[count] = u16(cell);
    count += root[cell] == cell;
  }
  u32 kept = 0;
  for (const u16 cell : std::span(listed, count)) {
    const bool has_pixels = nodes[cell].size() != 0;
    number[cell] = u16(select(has_pixels, kept, kNoComponent));
    listed[kept] = cell;
    kept += has_pixels;
  }
  const u32 first = append_roots(nodes, {listed, kept}, graph);
  for (int cell = 0; cell < cells; ++cell) component[cell] = number[root[cell]];
  component[cells] = kNoComponent;
  for (int y = 0; y < tile.height; ++y) {
    const u16* const row = component + tile.cell(0, y);
    i32* const out = node_of + std::size_t(tile.top + y) * source.width + tile.left;
    for (int x = 0; x < tile.width; ++x)
      out[x] = row[x] == kNoComponent ? kMaskedLabel : i32(first + row[x]);
  }
  return first;
}

EdgeRange TileMerger::merge(const RowBlur& image, const Tile& tile, int directions, MainRule rule,
                            ComponentGraph& graph, i32* node_of) {
  weights_.compute(image, tile, directions);
  sweep(tile, spanning_.sorted(weights_, tile, directions), rule);
  const u32 first_node = export_components(image.source(), tile, graph, node_of);
  return open_.append(weights_, tile, {component_.data(), first_node}, image.source().width,
                      directions, graph);
}

std::size_t TileMerger::bytes() const {
  return weights_.bytes() + spanning_.bytes() + nodes_.bytes() + component_.bytes() +
         root_.bytes() + next_.bytes() + open_.bytes();
}

}  // namespace felzen
