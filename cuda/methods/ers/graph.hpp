// The pixel graph of entropy-rate superpixels, and the gain of choosing an edge.
#pragma once

#include "cuda/core/edge.hpp"
#include "cuda/core/forest.hpp"
#include "cuda/methods/ers/x_log_x.hpp"

namespace felzen::ers {

/// A random walk on the grid, as one pixel sees it.
struct WalkNode {
  u32 weights[kDirections];  ///< Of its edges, in units of 2^-30.
  u64 residual;              ///< The weight of the unchosen edges that meet here.
};

/// Orders edges by gain and then by a hash, which keeps flat areas from merging in raster order.
/// No key is 0.
struct Key {
  static constexpr u32 kScramble = 0x9E3779B1;
  static constexpr u32 kUnscramble = 0x0E8B2F51;
  static_assert(kScramble * kUnscramble == 1);

  FELZEN_HD static u64 of(float gain, u32 edge) {
    const u32 bits = bit_cast<u32>(gain);
    u32 mixed = edge * kScramble;
    mixed ^= mixed >> 16;
    return u64{bits ^ (u32(i32(bits) >> 31) | 1u << 31)} << 32 | u32(mixed * kScramble);
  }
  /// Orders as the gain does.
  FELZEN_HD static u32 gain_order(u64 key) { return u32(key >> 32); }
  FELZEN_HD static u32 edge(u64 key) {
    const u32 mixed = u32(key) * kUnscramble;
    return (mixed ^ mixed >> 16) * kUnscramble;
  }
};

/// Edge `kDirections * pixel + direction` exists where its weight in `walk` is not 0.
struct Graph {
  WalkNode* walk;
  WalkNode* mirror_walk;  ///< On weights scaled by symmetry, or null.
  Node* regions;  ///< Disjoint sets of pixels. Where one is no root, `internal` is the root that it
                  ///< joined.
  u64* records;   ///< For each pixel, the key of the edge that ended it as a root, or 0.
  XLogX x_log_x;
  int width;
  u32 pixels;
  u32 unmasked = 0;
  /// What turns the three terms into one gain, with the best first edge's entropy as 1.
  double entropy_scale = 0;
  double symmetry_scale = 0;
  double balance_scale = 0;

  u32 choices_for(u32 segments) const { return unmasked - lesser(segments, unmasked); }

  FELZEN_HD bool exists(u32 edge) const { return walk[start(edge)].weights[edge % kDirections]; }
  FELZEN_HD static u32 start(u32 edge) { return edge / kDirections; }
  FELZEN_HD u32 end(u32 edge) const {
    const int direction = int(edge % kDirections);
    return start(edge) + step_y(direction) * width + step_x(direction);
  }

  FELZEN_HD u64 entropy_gain(const WalkNode* nodes, u32 edge) const {
    const u64 weight = nodes[start(edge)].weights[edge % kDirections];
    return x_log_x.split(nodes[start(edge)].residual, weight) +
           x_log_x.split(nodes[end(edge)].residual, weight);
  }

  FELZEN_HD u64 loss_of_sizes(u32 a, u32 b) const { return x_log_x.split(a + b, a); }
  FELZEN_HD u64 balance_loss(u32 a, u32 b) const {
    return loss_of_sizes(regions[a].size(), regions[b].size());
  }

  /// The part of an edge's gain that does not depend on its regions.
  FELZEN_HD double walk_gain(u32 edge) const {
    double gain = double(i64(entropy_gain(walk, edge))) * entropy_scale;
    if (mirror_walk) gain += double(i64(entropy_gain(mirror_walk, edge))) * symmetry_scale;
    return gain;
  }

  /// Every step rounds monotonically, so a key never rises. The 1 that each edge gains by removing
  /// a region is left out.
  FELZEN_HD u64 key_from(u32 edge, double walk_gain, u64 balance_loss) const {
    return Key::of(float(walk_gain - double(i64(balance_loss)) * balance_scale), edge);
  }

  /// For an edge between the roots a and b.
  FELZEN_HD u64 key(u32 edge, u32 a, u32 b) const {
    return key_from(edge, walk_gain(edge), balance_loss(a, b));
  }

  /// `mark` becomes the `internal` of the root that stays.
  FELZEN_HD void choose(u64 key, u32 a, u32 b, u32 mark = 0) const {
    const u32 edge = Key::edge(key);
    spend(walk, edge);
    if (mirror_walk) spend(mirror_walk, edge);
    const u32 gone = select(regions[a].size() < regions[b].size(), a, b);
    const u32 kept = a ^ b ^ gone;
    regions[kept] = Node::root(regions[a].size() + regions[b].size(), mark);
    regions[gone] = {i32(kept), kept};
    records[gone] = key;
  }

 private:
  FELZEN_HD void spend(WalkNode* nodes, u32 edge) const {
    const u32 weight = nodes[start(edge)].weights[edge % kDirections];
    nodes[start(edge)].residual -= weight;
    nodes[end(edge)].residual -= weight;
  }
};

}  // namespace felzen::ers
