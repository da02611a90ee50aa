// The memory that flooding works in.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/core/edge.hpp"
#include "cuda/core/forest.hpp"

namespace felzen::flood {

/// Some of a tree's candidates, next to each other in weight. All zero when empty.
struct Bucket {
  u32 lightest_complement;
  u32 heaviest;
  u32 size;
};

/// A list of nodes that grows downwards from `end`.
struct NodeList {
  u32* end;

  FELZEN_HD u32& operator[](u32 i) const { return *(end - 1 - i); }
};

/// What one round hands to the next: open edges from the front of a block of memory, and live
/// components from its back. Edges are listed only once few components are left.
struct Side {
  Edge* edges;
  NodeList live;

  /// Before the live components: the roots of split trees, which have three members at least.
  FELZEN_HD NodeList split_roots(u32 live_count) const { return {live.end - live_count}; }
  FELZEN_HD u32 edge_capacity(u32 live_count) const {
    const std::size_t words = live.end - live_count - live_count / 3 - words_at_front();
    return u32(lesser<std::size_t>(words * sizeof(u32) / sizeof(Edge), kNone));
  }
  /// Room for a word per node, while there are no edges.
  FELZEN_HD u32* words_at_front() const { return reinterpret_cast<u32*>(edges); }
};

/// Of one pass. A round reads one side and writes the other.
struct Counters {
  u32 edges[2];
  u32 live[2];
  u32 splits;
  u32 buckets;
  u32 small_pixels;
};

/// When the grid gives way to an edge list, and flooding to the sweep. No result depends on it.
struct Schedule {
  /// Rounds of the main pass before an edge list is tried. Earlier lists would not fit.
  u32 grid_rounds = 2;
  /// Edges or components up to which a single block does a round.
  u32 one_block_work = 2048;
  /// Rounds in which the live components must halve. Photographs need fewer than 10.
  u32 patience = 64;
  u32 main_round_limit = kNone;
  u32 size_round_limit = kNone;
};

struct Capacity {
  std::size_t nodes = 0;
  std::size_t side_bytes = 0;
  std::size_t buckets = 0;

  static Capacity for_grids(std::size_t pixels) {
    return {pixels, pixels * sizeof(Edge), buckets_for(pixels)};
  }
  static Capacity for_list(std::size_t nodes, std::size_t edges) {
    return {nodes, (nodes + nodes / 3) * sizeof(u32) + edges * sizeof(Edge), buckets_for(nodes)};
  }
  static std::size_t buckets_for(std::size_t nodes) { return nodes / 4 + 256; }
  bool operator==(const Capacity&) const = default;
};

/// Arrays are indexed by node. Those about a component are meaningful at its root.
struct State {
  Node* nodes;
  u32* label;       ///< The node's component as of the last round on the grid; `kNone` once closed.
  u32* link;        ///< Towards the root of the component's tree.
  u32* candidates;  ///< How many members of the root's tree can join it in this round.
  Bucket* buckets;  ///< All zero between rounds.
  Counters* counters;  ///< Of the main pass, then of the size pass.
  u32 bucket_capacity;

  // Nothing below outlives a pass, so other stages use the same bytes as `scratch`.
  EdgeKey* best;     ///< The component's lightest edge.
  EdgeKey* horizon;  ///< The lightest edge between the root's tree and another.
  /// The component as this round leaves it. A candidate has its root and its edge's weight here,
  /// and joins if that root's internal difference reaches the weight.
  Node* outcome;
  Side sides[2];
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
  state.candidates = carver.take<u32>(nodes + 1);
  state.buckets = carver.take<Bucket>(capacity.buckets);
  state.counters = carver.take<Counters>(2);
  state.bucket_capacity = u32(capacity.buckets);

  const std::uintptr_t scratch_start = carver.end();
  state.scratch = carver.take<u8>(0);
  state.best = carver.take<EdgeKey>(nodes);
  state.horizon = carver.take<EdgeKey>(nodes);
  state.outcome = carver.take<Node>(nodes);
  for (Side& side : state.sides) {
    side.edges = carver.take<Edge>(divide_up(capacity.side_bytes, sizeof(Edge)));
    side.live.end = carver.take<u32>(0);
  }
  carver.take<u8>(least_scratch - lesser<std::size_t>(least_scratch, carver.end() - scratch_start));
  state.scratch_bytes = carver.end() - scratch_start;
  return state;
}

}  // namespace felzen::flood
