#include "host/methods/ers/lazy_greedy.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "host/base/radix_sort.hpp"

namespace felzen::ers {
namespace {

constexpr int kBucketBits = 15;  // The sign, the exponent and six more bits of the gain.
constexpr u32 kBuckets = 1 << kBucketBits;
constexpr std::size_t kLookAhead = 12;

u32 bucket_of(u64 key) { return u32(key >> (64 - kBucketBits)); }

[[gnu::always_inline]] inline void prefetch(const Graph& graph, u32 edge) {
  for (const u32 pixel : {Graph::start(edge), graph.end(edge)}) {
    __builtin_prefetch(graph.regions + pixel);
    __builtin_prefetch(&graph.walk[pixel].residual);
    if (graph.mirror_walk) __builtin_prefetch(&graph.mirror_walk[pixel].residual);
  }
}

}  // namespace

[[gnu::always_inline]] inline LazyGreedy::Ranked LazyGreedy::rank(u32 edge) const {
  const u32 a = forest_.find(Graph::start(edge));
  const u32 b = forest_.find(graph_.end(edge));
  if ((a == b) | (graph_.regions[a].frozen() & graph_.regions[b].frozen())) return {};
  return {graph_.key(edge, a, b), a, b};
}

inline void LazyGreedy::defer(u64 key, u32 edge) { buckets_[bucket_of(key)].push_back(edge); }

void LazyGreedy::fill(const Tile& tile) {
  buckets_.resize(kBuckets);
  hub_edges_ = HubEdges(graph_);
  for (int y = 0; y < tile.height; ++y) {
    for (int x = 0; x < tile.width; ++x) {
      const u32 pixel = u32(tile.top + y) * graph_.width + tile.left + x;
#pragma GCC unroll 4
      for (int direction = 0; direction < kDirections; ++direction) {
        if (x + step_x(direction) == tile.width || u32(y + step_y(direction)) >= u32(tile.height))
          continue;
        const u32 edge = grid_edge_id(pixel, direction);
        // After the first pass, most edges lie within a region.
        const i32 link = graph_.regions[pixel].link;
        if ((link >= 0 && link == graph_.regions[graph_.end(edge)].link) || !graph_.exists(edge))
          continue;
        if (const u64 key = rank(edge).key) defer(key, edge);
      }
    }
  }
}

// The present keys of the edges that still belong in the bucket, descending.
std::span<const u64> LazyGreedy::open(u32 bucket) {
  const std::vector<u32> edges = std::exchange(buckets_[bucket], {});
  keys_.clear();
  for (std::size_t i = 0; i < edges.size(); ++i) {
    prefetch(graph_, edges[lesser(i + kLookAhead, edges.size() - 1)]);
    const u64 key = rank(edges[i]).key;
    if (!key) continue;
    if (bucket_of(key) == bucket)
      keys_.push_back(key);
    else
      defer(key, edges[i]);
  }
  sort_by_halves(keys_, std::bit_not{});
  return keys_;
}

// Returns how many edges it chose.
u32 LazyGreedy::drain(u32 bucket) {
  const std::span<const u64> keys = open(bucket);
  u32 chosen = 0;
  std::size_t falls = 0;
  for (std::size_t next = 0;;) {
    const u64 sorted = next < keys.size() ? keys[next] : 0;
    const u64 fallen = fallen_.empty() ? 0 : fallen_.top();
    const u64 last_key = std::max({sorted, fallen, hub_edges_.bound()});
    if (!last_key || bucket_of(last_key) != bucket) break;
    if (last_key == sorted)
      prefetch(graph_, Key::edge(keys[lesser(next++ + kLookAhead, keys.size() - 1)]));
    else if (last_key == fallen)
      fallen_.pop();
    else if (hub_edges_.pop() == kNone)
      continue;
    const u32 edge = Key::edge(last_key);
    const Ranked now = rank(edge);
    if (!now.key) continue;
    if (now.key == last_key)
      chosen += choose_or_freeze(now);
    else if (bucket_of(now.key) == bucket)
      requeue(now, ++falls > keys.size() / 4);
    else
      defer(now.key, edge);
  }
  return chosen;
}

// Grouping costs more than a heap does, and pays only where many edges keep falling.
inline void LazyGreedy::requeue(const Ranked& edge, bool crowded) {
  constexpr u32 kHubRatio = 16;
  const u32 a = graph_.regions[edge.a].size();
  const u32 b = graph_.regions[edge.b].size();
  if (crowded && a / kHubRatio >= b)
    hub_edges_.push(edge.key, edge.a, edge.b);
  else if (crowded && b / kHubRatio >= a)
    hub_edges_.push(edge.key, edge.b, edge.a);
  else
    fallen_.push(edge.key);
}

// A region that is frozen already may reach into other tiles, and is not written.
inline bool LazyGreedy::choose_or_freeze(const Ranked& edge) const {
  Node& a = graph_.regions[edge.a];
  Node& b = graph_.regions[edge.b];
  if (a.frozen() | b.frozen()) {
    (a.frozen() ? b : a).internal = Node::kFrozen;
    return false;
  }
  graph_.choose(edge.key, edge.a, edge.b);
  return true;
}

inline bool LazyGreedy::holds_edges(u32 bucket) const {
  return !buckets_[bucket].empty() || bucket_of(hub_edges_.bound()) == bucket;
}

void LazyGreedy::exhaust(const Tile& tile) {
  fill(tile);
  for (u32 bucket = kBuckets; bucket-- > 0;)
    if (holds_edges(bucket)) drain(bucket);
}

void LazyGreedy::finish(const Tile& whole_image, u32 wanted) {
  std::vector<u32> chosen_before(kBuckets);
  for (const u64 key : std::span(graph_.records, graph_.pixels))
    if (key) ++chosen_before[bucket_of(key)];
  fill(whole_image);
  for (u32 bucket = kBuckets, chosen = 0; chosen < wanted && bucket-- > 0;)
    chosen += chosen_before[bucket] + (holds_edges(bucket) ? drain(bucket) : 0);
}

}  // namespace felzen::ers
