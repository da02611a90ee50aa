// Gains never rise, so an edge waits in the bucket of the gain that it last had, and is looked at
// again only when that bucket is the highest. Most have fallen or closed by then, and are never
// sorted.
#include "host/methods/ers/serial_greedy.hpp"

#include <algorithm>
#include <queue>
#include <utility>
#include <vector>

#include <felzen/image.hpp>

#include "host/reference/radix_sort.hpp"

namespace felzen::ers {
namespace {

constexpr int kBucketBits = 15;  // The sign, the exponent and six more bits of the gain.
constexpr std::size_t kLookAhead = 12;

u32 bucket_of(u64 key) { return u32(key >> (64 - kBucketBits)); }

class SerialGreedy {
 public:
  SerialGreedy(const Graph& graph, u32 segments)
      : graph_(graph),
        forest_{graph.regions},
        wanted_(graph.unmasked - lesser(segments, graph.unmasked)),
        buckets_(1 << kBucketBits) {}

  void run() {
    for (u32 edge = 0; edge < graph_.pixels * kDirections; ++edge)
      if (graph_.exists(edge)) defer(graph_.key(edge, Graph::start(edge), graph_.end(edge)), edge);
    for (auto bucket = u32(buckets_.size()); wanted_ && bucket-- > 0;)
      if (!buckets_[bucket].empty()) drain(bucket, open(bucket));
  }

 private:
  void defer(u64 key, u32 edge) { buckets_[bucket_of(key)].push_back(edge); }

  void prefetch(u32 edge) const {
    for (const u32 pixel : {Graph::start(edge), graph_.end(edge)}) {
      __builtin_prefetch(graph_.regions + pixel);
      __builtin_prefetch(&graph_.walk[pixel].residual);
      if (graph_.mirror_walk) __builtin_prefetch(&graph_.mirror_walk[pixel].residual);
    }
  }

  // The present keys of the edges that still belong in the bucket, descending.
  std::span<const u64> open(u32 bucket) {
    const std::vector<u32> edges = std::exchange(buckets_[bucket], {});
    keys_.clear();
    for (std::size_t i = 0; i < edges.size(); ++i) {
      prefetch(edges[lesser(i + kLookAhead, edges.size() - 1)]);
      const u32 edge = edges[i];
      const u32 a = forest_.find(Graph::start(edge));
      const u32 b = forest_.find(graph_.end(edge));
      if (a == b) continue;
      const u64 key = graph_.key(edge, a, b);
      if (bucket_of(key) == bucket)
        keys_.push_back(key);
      else
        defer(key, edge);
    }
    spare_.resize(keys_.size());
    const std::span<u64> by_hash =
        radix_sort(std::span(keys_), spare_.data(), [](u64 key) { return ~u32(key); });
    return radix_sort(by_hash, by_hash.data() == keys_.data() ? spare_.data() : keys_.data(),
                      [](u64 key) { return ~u32(key >> 32); });
  }

  void drain(u32 bucket, std::span<const u64> keys) {
    std::priority_queue<u64> fallen;
    for (std::size_t next = 0; wanted_ && (next < keys.size() || !fallen.empty());) {
      u64 last_key = 0;
      if (fallen.empty() || (next < keys.size() && keys[next] > fallen.top())) {
        prefetch(Key::edge(keys[lesser(next + kLookAhead, keys.size() - 1)]));
        last_key = keys[next++];
      } else {
        last_key = fallen.top();
        fallen.pop();
      }
      const u32 edge = Key::edge(last_key);
      const u32 a = forest_.find(Graph::start(edge));
      const u32 b = forest_.find(graph_.end(edge));
      if (a == b) continue;
      const u64 key = graph_.key(edge, a, b);
      if (key == last_key) {
        graph_.choose(edge, a, b);
        --wanted_;
      } else if (bucket_of(key) == bucket) {
        fallen.push(key);
      } else {
        defer(key, edge);
      }
    }
  }

  const Graph graph_;
  const Forest forest_;
  u32 wanted_;  // Edges still to choose.
  std::vector<std::vector<u32>> buckets_;
  std::vector<u64> keys_;
  std::vector<u64> spare_;
};

}  // namespace

void choose_serially(const Graph& graph, u32 segments, i32* roots) {
  SerialGreedy(graph, segments).run();
  const Forest forest{graph.regions};
  for (u32 pixel = 0; pixel < graph.pixels; ++pixel) {
    const u32 root = forest.find(pixel);
    roots[pixel] = graph.regions[root].size() ? i32(root) : kMaskedLabel;
  }
}

}  // namespace felzen::ers
