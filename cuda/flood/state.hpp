// The memory that flooding works in.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/portable/edge.hpp"
#include "cuda/portable/forest.hpp"

namespace felzen::flood {

/// The members of a tree that can join its root in this round, summed.
struct alignas(16) Tally {
  u32 size;   ///< Once the tree is split into buckets: the first bucket.
  u32 count;  ///< Once split: the number of buckets.
  u32 heaviest;
  u32 limit;  ///< Members join when their weight bits are below this.
};

/// Some of a tree's candidates, next to each other in weight. All zero when empty.
struct Bucket {
  u32 lightest_complement;
  u32 heaviest;
  u32 size;
};

/// Lists come in pairs: a round reads one and writes the other.
struct Counters {
  u32 edges[2];
  u32 live[2];
  u32 splits;
  u32 buckets;
};

/// When the grid gives way to an edge list, and flooding to the sweep. No result depends on it.
struct Schedule {
  /// Rounds of the main pass before an edge list is tried. Earlier lists would not fit.
  u32 grid_rounds = 2;
  /// Rounds in which the live components must halve. Photographs need fewer than 10.
  u32 patience = 64;
  u32 main_round_limit = kNone;
  u32 size_round_limit = kNone;
};

struct Capacity {
  std::size_t nodes = 0;
  std::size_t listed_edges = 0;  ///< Per edge list.
  std::size_t edge_ids = 0;

  static Capacity for_grids(std::size_t pixels) {
    return {pixels, pixels + pixels / 2, pixels * kDirections};
  }
  static Capacity for_list(std::size_t nodes, std::size_t edges) { return {nodes, edges, edges}; }
  bool operator==(const Capacity&) const = default;
};

/// Arrays are indexed by node. Those about a component are meaningful at its root.
struct State {
  Node* nodes;
  u32* label;       ///< The node's component as of the last round on the grid; `kNone` once closed.
  u32* link;        ///< Towards the root of the component's tree.
  u32* tree;        ///< That root.
  Bucket* buckets;  ///< All zero between rounds.
  Counters* counters;
  u32 edge_capacity;
  u32 bucket_capacity;

  // Nothing below outlives a pass, so other stages use the same bytes as `scratch`.
  EdgeKey* best;     ///< The component's lightest edge.
  EdgeKey* horizon;  ///< The lightest edge between the root's tree and another.
  Tally* tally;
  u32* live[2];
  Edge* edges[2];
  u8* scratch;
  std::size_t scratch_bytes;

  FELZEN_HD Forest forest() const { return {nodes}; }
};

/// Cuts one allocation into arrays. From address 0 it measures the bytes needed.
class Carver {
 public:
  explicit Carver(const void* base) : next_(reinterpret_cast<std::uintptr_t>(base)) {}

  template <class T>
  T* take(std::size_t count) {
    constexpr std::size_t kAlignment = 256;
    T* const array = reinterpret_cast<T*>(next_);  // NOLINT(performance-no-int-to-ptr)
    next_ += divide_up(count * sizeof(T), kAlignment) * kAlignment;
    return array;
  }
  std::uintptr_t end() const { return next_; }

 private:
  std::uintptr_t next_;
};

inline State carve_state(Carver& carver, Capacity capacity, std::size_t least_scratch) {
  const std::size_t nodes = capacity.nodes;
  State state{};
  state.nodes = carver.take<Node>(nodes);
  state.label = carver.take<u32>(nodes);
  state.link = carver.take<u32>(nodes);
  state.tree = carver.take<u32>(nodes + 1);
  state.buckets = carver.take<Bucket>(nodes);
  state.counters = carver.take<Counters>(1);
  state.edge_capacity = u32(capacity.listed_edges);
  state.bucket_capacity = u32(nodes);

  const std::uintptr_t scratch_start = carver.end();
  state.scratch = carver.take<u8>(0);
  state.best = carver.take<EdgeKey>(nodes);
  state.horizon = carver.take<EdgeKey>(nodes);
  state.tally = carver.take<Tally>(nodes);
  for (u32*& list : state.live) list = carver.take<u32>(nodes);
  for (Edge*& list : state.edges) list = carver.take<Edge>(capacity.listed_edges);
  carver.take<u8>(least_scratch - lesser<std::size_t>(least_scratch, carver.end() - scratch_start));
  state.scratch_bytes = carver.end() - scratch_start;
  return state;
}

}  // namespace felzen::flood
