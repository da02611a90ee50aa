// After the main pass, nothing reads a node's internal difference again. These two views take over
// that word, since arrays of their own would cost up to 8 more bytes per pixel.
#pragma once

#include <span>

#include "cuda/core/forest.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen {

/// Gives each node a name that depends on its root. The nodes remain a forest, but the names last
/// only until its next join.
class ComponentNames {
 public:
  /// `name(root)` may read the root's link.
  template <class Name>
  ComponentNames(std::span<Node> nodes, ThreadPool& pool, const Name& name) : nodes_(nodes.data()) {
    for_each_range(pool, nodes.size(), 2, [=](std::size_t begin, std::size_t end) {
      const Forest forest{nodes.data()};
      for (auto node = u32(begin); node < end; ++node)
        nodes[node].internal = name(forest.find<true>(node));
    });
  }

  u32 operator[](u32 node) const { return nodes_[node].internal; }

 private:
  const Node* nodes_;
};

/// A label for each component, `kNone` at first. It uses up the nodes. Looking a label up takes no
/// branch, so a loop over pixels branches once per segment and not once per node.
class ComponentLabels {
 public:
  ComponentLabels(std::span<Node> nodes, ThreadPool& pool)
      : entries_(reinterpret_cast<Entry*>(nodes.data())) {
    const ComponentNames roots(nodes, pool, [](u32 root) { return root; });
    for (u32 node = 0; node < nodes.size(); ++node) {
      const Entry entry{roots[node], kNone};
      std::memcpy(entries_ + node, &entry, sizeof entry);
    }
  }

  /// Of the node's component.
  u32& operator()(i32 node) const { return entries_[entries_[node].root].label; }

 private:
  struct Entry {
    u32 root;
    u32 label;  ///< Meaningful at roots.
  };
  static_assert(sizeof(Entry) == sizeof(Node));

  Entry* entries_;
};

}  // namespace felzen
