#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "cuda/core/edge.hpp"
#include "cuda/core/forest.hpp"
#include "host/fh/growing_buffer.hpp"

namespace felzen {

/// Components and the edges between them, which threads append in any order.
class ComponentGraph {
 public:
  /// Appended items for the caller to fill. A thread must hold only one of these at a time.
  template <class T>
  struct Addition {
    std::shared_lock<std::shared_mutex> keeps_in_place;
    T* items;
    std::size_t first;  ///< The number of `items[0]` in the graph.
  };

  void reset(std::size_t most_nodes, std::size_t most_edges) {
    peak_bytes_ = bytes_touched();
    nodes_.expect_at_most(most_nodes);
    first_items_.expect_at_most(most_nodes);
    edges_.expect_at_most(most_edges);
    node_count_ = 0;
    edge_count_ = 0;
  }

  Addition<Node> add_nodes(std::size_t count) {
    return add(nodes_, node_count_.fetch_add(count), count);
  }
  Addition<Edge> add_edges(std::size_t count) {
    return add(edges_, edge_count_.fetch_add(count), count);
  }
  /// For nodes that were added: the first pixel, or other item to be labelled, of each.
  Addition<u32> add_first_items(std::size_t first_node, std::size_t count) {
    return add(first_items_, first_node, count);
  }

  std::span<Node> nodes() const { return {nodes_.data(), node_count_.load()}; }
  const u32* first_items() const { return first_items_.data(); }
  std::span<Edge> edges() const { return {edges_.data(), edge_count_.load()}; }

  std::size_t bytes_touched() const {
    return greater(peak_bytes_,
                   nodes().size() * (sizeof(Node) + sizeof(u32)) + edges().size_bytes());
  }

 private:
  template <class T>
  Addition<T> add(GrowingBuffer<T>& buffer, std::size_t first, std::size_t count) {
    std::shared_lock in_place(moving_);
    if (first + count > buffer.capacity()) {
      in_place.unlock();
      {
        const std::scoped_lock alone(moving_);
        buffer.grow_to(first + count);
      }
      in_place.lock();
    }
    return {std::move(in_place), buffer.data() + first, first};
  }

  std::shared_mutex moving_;
  GrowingBuffer<Node> nodes_;
  GrowingBuffer<u32> first_items_;
  GrowingBuffer<Edge> edges_;
  std::atomic<std::size_t> node_count_ = 0;
  std::atomic<std::size_t> edge_count_ = 0;
  std::size_t peak_bytes_ = 0;
};

/// Some of a graph's edges, by number, since they may move while the graph grows.
struct EdgeRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

}  // namespace felzen
