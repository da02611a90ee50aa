#pragma once

#include <span>

#include "cuda/core/forest.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen {

/// Replaces each node's internal difference by `name(root)`, which may read the root's link.
template <class Name>
void name_roots(std::span<Node> nodes, ThreadPool& pool, const Name& name) {
  for_each_range(pool, nodes.size(), 2, [=](std::size_t begin, std::size_t end) {
    const Forest forest{nodes.data()};
    for (auto node = u32(begin); node < end; ++node)
      nodes[node].internal = name(forest.find<true>(node));
  });
}

}  // namespace felzen
