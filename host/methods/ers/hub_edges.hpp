#pragma once

#include <queue>
#include <unordered_map>
#include <utility>
#include <vector>

#include "cuda/methods/ers/graph.hpp"

namespace felzen::ers {

/// A queue of edges that join small regions to a large one, the hub, as in a grid of dots.
///
/// All their keys fall whenever the hub grows, but those to regions of one size fall together. So
/// such a group keeps its order, and only its first edge is ranked again.
class HubEdges {
 public:
  explicit HubEdges(const Graph& graph) : graph_(graph) {}

  /// `key` is the edge's present one, between the roots `hub` and `small`.
  void push(u64 key, u32 hub, u32 small);
  /// No edge here has a greater key. 0 when there are none.
  u64 bound() const { return bounds_.empty() ? 0 : bounds_.top().first; }
  /// Lowers `bound`. Returns the edge that had it, which leaves, or `kNone` if it was out of date.
  u32 pop();

 private:
  /// A node of a treap, which is in the order of gains and a heap by the keys' hashes.
  struct Entry {
    double walk_gain;
    u32 hash;
    u32 lower = kNone;
    u32 higher = kNone;
  };
  struct Group {
    u32 hub;
    u32 small_size;
    u32 root = kNone;
    u64 bound = 0;
  };

  bool is_higher(u32 a, u32 b) const;
  std::pair<u64, u32*> first_of(Group& group);
  void erase(u32* link);

  Graph graph_;
  std::vector<Entry> entries_;
  std::vector<Group> groups_;
  std::unordered_map<u64, u32> group_of_;
  std::priority_queue<std::pair<u64, u32>> bounds_;
};

}  // namespace felzen::ers
