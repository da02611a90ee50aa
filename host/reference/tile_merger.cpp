#include "host/reference/tile_merger.hpp"

#include <algorithm>

#include "host/reference/vectorised.hpp"

namespace felzen {

FELZEN_VECTORISED void TileMerger::sweep(const Tile& tile, std::span<const CellEdge> edges,
                                         MainRule rule) {
  Node* const nodes = nodes_.data();
  std::fill_n(nodes, tile.cells(), Node::root(0, Node::kFrozen));
  for (int y = 0; y < tile.height; ++y)
    for (int cell = tile.cell(0, y), end = cell + tile.width; cell < end; ++cell)
      nodes[cell] = Node::root(!weights_.masked(cell));
  const Forest forest{nodes};
  // Looking up a batch first lets its loads overlap, and drops the edges that change nothing
  // without a mispredicted branch for each.
  constexpr std::size_t kBatch = 128;
  for (std::size_t first = 0; first < edges.size(); first += kBatch) {
    CellEdge open[kBatch + 1];
    std::size_t count = 0;
    for (const CellEdge edge : edges.subspan(first, std::min(kBatch, edges.size() - first))) {
      const u32 a = forest.parent(forest.parent(forest.parent(edge.a)));
      const u32 b = forest.parent(forest.parent(forest.parent(edge.b)));
      open[count] = {u16(a), u16(b), edge.order};
      count += (a != b) & !(nodes[a].frozen() & nodes[b].frozen());
    }
    for (const CellEdge edge : std::span(open, count)) {
      u32 a = edge.a;
      u32 b = edge.b;
      if (!(nodes[a].is_root() & nodes[b].is_root())) [[unlikely]] {
        a = forest.find(a);
        b = forest.find(b);
        if (a == b) continue;
      }
      if (forest.try_join(rule, a, b, edge.weight())) continue;
      nodes[a].internal |= Node::kFrozen;
      nodes[b].internal |= Node::kFrozen;
    }
  }
}

FELZEN_VECTORISED u32 TileMerger::export_components(const Source& source, const Tile& tile,
                                                    ComponentGraph& graph, i32* node_of) {
  constexpr u16 kNoComponent = 0xffff;
  const Forest forest{nodes_.data()};
  u16* const component = component_.data();
  component[tile.cells()] = kNoComponent;
  u16* const roots = roots_.data();
  u32 count = 0;
  for (int cell = 0; cell < tile.cells(); ++cell) {
    const bool counts = forest.nodes[cell].link < Node::root(0).link;
    roots[count] = u16(cell);
    component[cell] = u16(count | (u32{counts} - 1));
    count += counts;
  }
  const u32 first = graph.add_nodes(count);
  for (u32 i = 0; i < count; ++i) {
    const Node root = forest.nodes[roots[i]];
    graph.node_storage()[first + i] = Node::root(root.size(), root.internal & ~Node::kFrozen);
  }
  for (int y = 0; y < tile.height; ++y) {
    const int start = tile.cell(0, y);
    u16* const row = component + start;
    for (int x = 0; x < tile.width; ++x) row[x] = component[forest.find(start + x)];
    i32* const out = node_of + std::size_t(tile.top + y) * source.width + tile.left;
    for (int x = 0; x < tile.width; ++x)
      out[x] = row[x] == kNoComponent ? kMaskedLabel : i32(first + row[x]);
  }
  return first;
}

std::span<Edge> TileMerger::merge(const RowBlur& image, const Tile& tile, int directions,
                                  MainRule rule, ComponentGraph& graph, i32* node_of) {
  weights_.compute(image, tile, directions);
  sweep(tile, spanning_.sorted(weights_, tile, directions), rule);
  const u32 first_node = export_components(image.source(), tile, graph, node_of);
  return open_.append(weights_, tile, {component_.data(), first_node}, image.source().width,
                      directions, graph);
}

std::size_t TileMerger::bytes() const {
  return weights_.bytes() + spanning_.bytes() + nodes_.bytes() + component_.bytes() +
         roots_.bytes() + open_.bytes();
}

}  // namespace felzen
