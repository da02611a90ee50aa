#pragma once

#include <cstring>
#include <span>

#include "cuda/core/forest.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen::large {

/// A label for each component, `kNone` at first. It takes the place of the nodes, as an array of
/// its own would double their memory. Looking a label up takes no branch.
class ComponentLabels {
 public:
  ComponentLabels(std::span<Node> nodes, ThreadPool& pool)
      : entries_(reinterpret_cast<Entry*>(nodes.data())) {
    for_each_range(pool, nodes.size(), 2, [=](std::size_t begin, std::size_t end) {
      const Forest forest{nodes.data()};
      for (auto node = u32(begin); node < end; ++node)
        nodes[node].internal = forest.find<true>(node);
    });
    for (u32 node = 0; node < nodes.size(); ++node) {
      const Entry entry{nodes[node].internal, kNone};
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

}  // namespace felzen::large
