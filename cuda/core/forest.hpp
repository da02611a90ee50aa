// The components of Felzenszwalb-Huttenlocher segmentation, and the rules by which they join.
#pragma once

#include "cuda/core/atomics.hpp"

namespace felzen {

/// A union-find node. A root holds its component's size and internal difference: the weight of
/// the edge that last grew it.
struct alignas(8) Node {
  static constexpr u32 kFrozen = u32{1} << 31;

  i32 link;      ///< The parent, or for a root the complement of the size.
  u32 internal;  ///< Weight bits, and `kFrozen` once the component can grow no more.

  /// A masked pixel is a root of size 0.
  FELZEN_HD static Node root(u32 size, u32 internal = 0) { return {i32(~size), internal}; }
  FELZEN_HD bool is_root() const { return link < 0; }
  FELZEN_HD u32 size() const { return ~u32(link); }
  FELZEN_HD bool frozen() const { return internal & kFrozen; }
};

/// The main pass: an edge joins two components when both admit its weight.
struct MainRule {
  static constexpr bool kFreezes = true;
  /// A k at which no component admits any edge, not even one of weight 0.
  static constexpr float kJoinsNothing = -1;
  float k;

  FELZEN_HD float slack(u32 size) const { return k / float(size); }
  FELZEN_HD float threshold(u32 internal, u32 size) const {
    return bit_cast<float>(internal) + slack(size);
  }
  FELZEN_HD bool admits(Node root, float weight) const {
    return !root.frozen() & (weight <= threshold(root.internal, root.size()));
  }
  FELZEN_HD bool joins(Node a, Node b, float weight) const {
    return admits(a, weight) & admits(b, weight);
  }
  FELZEN_HD static bool seeks(Node /*root*/) { return true; }
  FELZEN_HD static bool frozen(Node root) { return root.frozen(); }
};

/// The size pass: an edge joins two components when either is too small.
struct SizeRule {
  static constexpr bool kFreezes = false;
  u32 min_size;

  FELZEN_HD bool seeks(Node root) const { return root.size() < min_size; }
  FELZEN_HD bool admits(Node root, float /*weight*/) const { return seeks(root); }
  FELZEN_HD bool joins(Node a, Node b, float /*weight*/) const { return seeks(a) | seeks(b); }
  FELZEN_HD static bool frozen(Node /*root*/) { return false; }
};

/// A view of nodes as disjoint sets.
struct Forest {
  Node* nodes;

  // With `kShared`, any number of threads may call these three while none joins. They race only to
  // write the same root.
  template <bool kShared = false>
  FELZEN_HD u32 parent(u32 x) const {
    const i32 up = link<kShared>(x);
    return select(up < 0, x, u32(up));
  }

  /// Only reads.
  template <bool kShared = false>
  FELZEN_HD u32 root(u32 x) const {
    for (i32 up = link<kShared>(x); up >= 0; up = link<kShared>(x)) x = up;
    return x;
  }

  /// `root`, with path compression. Nearly all paths have at most two links, and taking those
  /// without a branch avoids most mispredictions.
  template <bool kShared = false>
  FELZEN_HD u32 find(u32 x) const {
    const u32 up = parent<kShared>(x);
    const u32 above = parent<kShared>(up);
    if (link<kShared>(above) < 0) [[likely]]
      return above;
    const u32 top = root<kShared>(above);
    atomic::store(&nodes[x].link, i32(top));
    atomic::store(&nodes[up].link, i32(top));
    atomic::store(&nodes[above].link, i32(top));
    return top;
  }

  /// One step of the sequential algorithm, on two distinct roots. Returns whether they joined.
  template <class Rule>
  FELZEN_HD bool try_join(Rule rule, u32 a, u32 b, u32 weight) const {
    const Node first = nodes[a];
    const Node second = nodes[b];
    if (!rule.joins(first, second, bit_cast<float>(weight))) return false;
    const u32 swap = select(first.size() < second.size(), a ^ b, 0);
    nodes[b ^ swap].link = i32(a ^ swap);
    nodes[a ^ swap] = Node::root(first.size() + second.size(), weight);
    return true;
  }

  /// Visits one edge. Called in key order, this is the sequential algorithm.
  template <class Rule>
  FELZEN_HD void visit(Rule rule, u32 a, u32 b, u32 weight) const {
    a = find(a);
    b = find(b);
    if (a != b) try_join(rule, a, b, weight);
  }

 private:
  template <bool kShared>
  FELZEN_HD i32 link(u32 x) const {
    return kShared ? atomic::load(&nodes[x].link) : nodes[x].link;
  }
};

}  // namespace felzen
