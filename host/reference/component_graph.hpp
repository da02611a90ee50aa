#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "cuda/executor/buffer.hpp"
#include "cuda/portable/edge.hpp"
#include "cuda/portable/forest.hpp"

namespace felzen {

/// Components and the edges between them, which threads append in any order.
class ComponentGraph {
 public:
  /// Sizes are upper bounds: pages that are never written cost nothing.
  void reset(std::size_t most_nodes, std::size_t most_edges) {
    note_peak();
    nodes_.reserve(most_nodes);
    edges_.reserve(most_edges);
    node_count_ = 0;
    edge_count_ = 0;
  }

  /// Returns the number of the first new node.
  u32 add_nodes(u32 count) { return node_count_.fetch_add(count); }
  std::span<Edge> add_edges(std::size_t count) {
    return {edges_.data() + edge_count_.fetch_add(count), count};
  }

  Node* node_storage() const { return nodes_.data(); }
  std::span<Node> nodes() const { return {nodes_.data(), node_count_.load()}; }
  std::span<Edge> edges() const { return {edges_.data(), edge_count_.load()}; }

  std::size_t bytes_touched() const {
    return greater(peak_bytes_, nodes().size_bytes() + edges().size_bytes());
  }

 private:
  void note_peak() { peak_bytes_ = bytes_touched(); }

  Buffer<Node> nodes_;
  Buffer<Edge> edges_;
  std::atomic<u32> node_count_ = 0;
  std::atomic<std::size_t> edge_count_ = 0;
  std::size_t peak_bytes_ = 0;
};

}  // namespace felzen
