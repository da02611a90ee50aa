#pragma once

#include <queue>
#include <span>
#include <vector>

#include "cuda/core/tile.hpp"
#include "cuda/methods/ers/graph.hpp"
#include "host/methods/ers/hub_edges.hpp"

namespace felzen::ers {

/// Chooses the edges within a tile by descending key. It leaves frozen regions alone, and freezes
/// one whose best edge leads to such a region.
///
/// Gains never rise, so an edge waits in the bucket of the gain that it last had, and is looked at
/// again only when that bucket is the highest. Most have fallen or closed by then, and are never
/// sorted.
class LazyGreedy {
 public:
  explicit LazyGreedy(const Graph& graph)
      : graph_(graph), forest_{graph.regions}, hub_edges_(graph) {}

  void exhaust(const Tile& tile);
  /// Stops once the `wanted` greatest keys are among the graph's records.
  void finish(const Tile& whole_image, u32 wanted);

 private:
  /// The key is 0 if the edge can no longer change anything in this tile.
  struct Ranked {
    u64 key;
    u32 a;
    u32 b;
  };

  Ranked rank(u32 edge) const;
  void defer(u64 key, u32 edge);
  void fill(const Tile& tile);
  std::span<const u64> open(u32 bucket);
  bool holds_edges(u32 bucket) const;
  u32 drain(u32 bucket);
  void requeue(const Ranked& edge, bool crowded);
  bool choose_or_freeze(const Ranked& edge) const;

  Graph graph_;
  Forest forest_;
  std::vector<std::vector<u32>> buckets_;
  std::priority_queue<u64> fallen_;
  HubEdges hub_edges_;
  std::vector<u64> keys_;
};

}  // namespace felzen::ers
