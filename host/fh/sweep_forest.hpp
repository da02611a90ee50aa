#pragma once

#include <cstddef>
#include <span>

#include <felzen/memory.hpp>
#include "cuda/core/forest.hpp"
#include "cuda/core/label_map.hpp"
#include "host/base/thread_pool.hpp"
#include "host/fh/growing_buffer.hpp"

namespace felzen {

/// A view of disjoint sets, laid out for a sweep that turns most edges away. A root is its own
/// parent and holds its threshold, so that takes few loads and no division.
struct SweepSets {
  /// `link` is the parent. `internal` is a root's threshold in the main pass, and later a name.
  Node* links;
  u32* sizes;  ///< Meaningful at roots.

  u32 parent(u32 x) const { return u32(atomic::load(&links[x].link)); }

  /// Any number of threads may call this and `joins`, while one joins. They may see an older state.
  /// Nearly all paths have at most two links, and taking those without a branch avoids most
  /// mispredictions.
  u32 find(u32 x) const {
    const u32 up = parent(x);
    const u32 above = parent(up);
    u32 top = parent(above);
    if (top == above) [[likely]]
      return top;
    while (parent(top) != top) top = parent(top);
    for (const u32 node : {x, up, above}) atomic::store(&links[node].link, i32(top));
    return top;
  }

  // These take two roots.
  bool joins(MainRule /*rule*/, u32 a, u32 b, float weight) const {
    const auto threshold = [&](u32 root) {
      return bit_cast<float>(atomic::load(&links[root].internal));
    };
    return weight <= lesser(threshold(a), threshold(b));
  }
  bool joins(SizeRule rule, u32 a, u32 b, float weight) const {
    return rule.joins(Node::root(atomic::load(sizes + a)), Node::root(atomic::load(sizes + b)),
                      weight);
  }
  template <class Rule>
  void join(Rule rule, u32 a, u32 b, u32 weight) const {
    const u32 size = sizes[a] + sizes[b];
    const u32 swap = select(sizes[a] < sizes[b], a ^ b, 0);
    atomic::store(&links[b ^ swap].link, i32(a ^ swap));
    atomic::store(&sizes[a ^ swap], size);
    if constexpr (Rule::kFreezes)
      atomic::store(&links[a ^ swap].internal, bit_cast<u32>(rule.threshold(weight, size)));
  }
};

/// The components of one sweep, from its start to their labels.
class SweepForest {
 public:
  /// Each of `nodes` is a root, and they are used up unless `kept`. There may be up to `most_nodes`
  /// in later calls.
  void start(std::span<Node> nodes, bool kept, std::size_t most_nodes, MainRule rule,
             ThreadPool& pool);

  SweepSets sets() const { return {links_, sizes_.data()}; }
  /// No threshold was higher at the start.
  float highest_threshold() const { return highest_threshold_; }

  /// Names each node by its root if that is too small. All others share one name.
  void name_small(SizeRule rule, ThreadPool& pool) const;

  /// Labels `items` items by the first appearance of their components, and uses up the sets.
  /// `first_item` is by node. `node_of` is by item, is negative where that is masked, and may be
  /// `target.labels`.
  void number(const u32* first_item, const i32* node_of, std::size_t items, LabelTarget target,
              ThreadPool& pool);

  std::size_t bytes() const {
    return most_copied_ * sizeof(Node) + most_touched_ * sizeof(u32) + firsts_.bytes();
  }

 private:
  /// For 64 items, which are the first of their components.
  struct Firsts {
    u64 bits;
    u32 earlier;  ///< How many such items come before these.
  };

  template <class Visit>
  void for_each_node(ThreadPool& pool, const Visit& visit) const;

  Node* links_ = nullptr;
  GrowingBuffer<Node> copy_;
  GrowingBuffer<u32> sizes_;
  Buffer<Firsts> firsts_;
  std::size_t count_ = 0;
  std::size_t most_copied_ = 0;
  std::size_t most_touched_ = 0;
  float highest_threshold_ = 0;
};

}  // namespace felzen
