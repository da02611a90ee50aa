#include "host/methods/ers/tiled_greedy.hpp"

#include <vector>

#include "host/methods/ers/lazy_greedy.hpp"

namespace felzen::ers {
namespace {

// Once each pixel links to its root, `find` writes nothing in a region that tiles share.
void thaw_and_flatten(const Graph& graph) {
  const Forest forest{graph.regions};
  for (u32 pixel = 0; pixel < graph.pixels; ++pixel) {
    Node& node = graph.regions[pixel];
    if (node.is_root())
      node.internal = 0;
    else
      node.link = i32(forest.find(pixel));
  }
}

// Along both sides of the seams above the tile and to its left.
void freeze_seams(const Graph& graph, const Tile& tile) {
  const auto freeze = [&](int x, int y) {
    graph.regions[Forest{graph.regions}.root(u32(y) * graph.width + x)].internal = Node::kFrozen;
  };
  for (const int side : {-1, 0}) {
    for (int x = 0; tile.top > 0 && x < tile.width; ++x) freeze(tile.left + x, tile.top + side);
    for (int y = 0; tile.left > 0 && y < tile.height; ++y) freeze(tile.left + side, tile.top + y);
  }
}

}  // namespace

void choose_by_tiles(const Graph& graph, u32 segments, ThreadPool& pool, int first_side) {
  // Tiles of a middle size keep several threads busy, but only add a pass for a lone one.
  const int growth = pool.threads() > 1 ? 5 : 20;
  const int height = int(graph.pixels / graph.width);
  std::vector<LazyGreedy> workers(pool.threads(), LazyGreedy(graph));
  for (i64 side = first_side; side < greater(graph.width, height); side *= growth) {
    const Tiling tiling(graph.width, height, int(side));
    for (std::size_t tile = 0; tile < tiling.count(); ++tile) freeze_seams(graph, tiling[tile]);
    pool.run(tiling.count(),
             [&](std::size_t tile, int worker) { workers[worker].exhaust(tiling[tile]); });
    thaw_and_flatten(graph);
  }
  workers[0].finish({0, 0, graph.width, height}, graph.choices_for(segments));
}

void choose_by_tiles(const Graph& graph, u32 segments, ThreadPool& pool) {
  // A small image stays in cache whole, which spares a lone thread the second look at the seams.
  constexpr int kPixelsInCache = 200'000;
  constexpr int kSide = 192;
  const bool whole = pool.threads() == 1 && graph.pixels < kPixelsInCache;
  choose_by_tiles(graph, segments, pool, whole ? kPixelsInCache : kSide);
}

}  // namespace felzen::ers
