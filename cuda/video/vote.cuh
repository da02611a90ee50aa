// Decides for each piece which segment it belongs to. The steps run in the order of this file.
#pragma once

#include "cuda/video/pieces.cuh"

namespace felzen::vote {

/// Orders pieces by area, the earlier one first among equals.
FELZEN_HD u64 rank_of(const Piece& piece, u32 index) { return piece.sum.area << 32 | ~index; }
FELZEN_HD u32 index_in(u64 rank) { return ~u32(rank); }

/// A carried or proposed segment. All zero while empty.
struct Whole {
  PixelSum sum;
  u64 largest_piece;  ///< Its rank.
};

/// All zero at first.
struct Verdict {
  u64 host;  ///< The larger piece that this one goes with: how well it suits, above ~index.
  float doubt;
  u32 label;
  bool stays;
};

// The constants were chosen on clips of a dog, a hand-held phone and pans over photographs.

/// Differences of hue weigh most: brightness varies within one thing, as in foliage.
FELZEN_HD int unlikeness(Rgb a, Rgb b) {
  const int red = a.channel(0) - b.channel(0);
  const int green = a.channel(1) - b.channel(1);
  const int blue = a.channel(2) - b.channel(2);
  return abs(red + green + blue) + 3 * (abs(red - green) + abs(blue - green));
}

struct Ballot {
  PieceGraph graph;
  Whole* proposed;
  Whole* carried;
  u32 carried_count;
  const float* doubts;  ///< Of each carried segment: its disagreement with the frames so far.
  Verdict* verdicts;
  float strength;
  SegmentRules rules;
};

struct SumWholes : Ballot {
  FELZEN_HD void operator()(std::size_t i) const {
    if (!graph.has_piece(i)) return;
    const Piece& piece = graph.pieces[i];
    const auto add_to = [&](Whole& whole) {
      whole.sum.add(piece.sum, graph.table.shared);
      atomic::raise(&whole.largest_piece, rank_of(piece, u32(i)));
    };
    add_to(proposed[piece.proposed]);
    if (piece.carried >= 0) add_to(carried[piece.carried]);
  }
};

struct JudgePieces : Ballot {
  // A piece that the motion explains far worse than the rest of its old segment is probably
  // something else that has moved in, so a smaller difference in colour is enough.
  FELZEN_HD bool looks_foreign(const Piece& piece, const Whole& old) const {
    const Rgb colour = piece.sum.mean();
    const int gain = unlikeness(colour, old.sum.mean()) -
                     unlikeness(colour, proposed[piece.proposed].sum.mean());
    const float surprise = piece.sum.mean_surprise() - 2.5f * old.sum.mean_surprise() - 2;
    return float(gain) * (1 + 1.5f * greater(surprise, 0.f)) > 200 * strength;
  }

  FELZEN_HD void operator()(std::size_t i) const {
    if (!graph.has_piece(i) || graph.pieces[i].carried < 0) return;
    const Piece& piece = graph.pieces[i];
    const Whole& old = carried[piece.carried];
    const Piece& core = graph.pieces[index_in(old.largest_piece)];
    const u64 counterpart = proposed[core.proposed].sum.area;
    // Doubt grows in each frame that has no good match for the segment. Ending a large segment is
    // more visible, so it takes more doubt.
    constexpr float kGoodMatch = 0.6f;
    const float match = float(core.sum.area) / float(old.sum.area + counterpart - core.sum.area);
    const float doubt = greater(0.f, doubts[piece.carried] + kGoodMatch - match);
    const bool outdated = doubt * (1 - strength) > 0.7f * strength * sqrtf(float(old.sum.area));
    const bool overgrown = rules.even_sizes && &piece != &core && old.sum.area > 3 * counterpart;
    if (outdated || overgrown || looks_foreign(piece, old)) return;
    verdicts[i].stays = true;
    verdicts[i].doubt = doubt;
  }
};

// A faint seam inside one proposed segment is a trail that something has left behind.
struct ChooseHosts : Ballot {
  static constexpr u64 kLeastArea = 8;

  // Trails are thin. A broad piece, such as part of a softly lit wall, goes only if its seam is
  // all the fainter.
  FELZEN_HD static bool is_faint(const Seam& seam, u64 area) {
    const float thickness = float(area) / float(seam.length);
    return float(seam.contrast) / float(seam.length) * greater(1.f, thickness / 5) < 15;
  }

  FELZEN_HD void operator()(std::size_t i) const {
    if (!graph.has_seam(i)) return;
    const Seam seam = graph.seam(i);
    const Piece& a = graph.pieces[seam.a];
    const Piece& b = graph.pieces[seam.b];
    if (a.proposed != b.proposed) return;
    const u32 guest = index_in(lesser(rank_of(a, seam.a), rank_of(b, seam.b)));
    const u64 area = graph.pieces[guest].sum.area;
    if (verdicts[guest].stays && area >= kLeastArea && !is_faint(seam, area)) return;
    const float suitability = float(seam.length) / (float(seam.contrast) / float(seam.length) + 1);
    atomic::raise(&verdicts[guest].host,
                  u64{bit_cast<u32>(suitability)} << 32 | ~(seam.a ^ seam.b ^ guest));
  }
};

/// Labels count through the carried segments, and then through the proposed ones.
struct LabelPieces : Ballot {
  FELZEN_HD void operator()(std::size_t i) const {
    if (!graph.has_piece(i)) return;
    auto leader = u32(i);
    // Each step also points a piece at its host's host, so that long chains are walked only once.
    while (const u64 host = atomic::load(&verdicts[leader].host)) {
      const u64 above = atomic::load(&verdicts[index_in(host)].host);
      if (above) atomic::store(&verdicts[leader].host, above);
      leader = index_in(above ? above : host);
    }
    const i32 own = graph.pieces[i].proposed;
    if (!verdicts[leader].stays) leader = index_in(proposed[own].largest_piece);
    verdicts[i].label = verdicts[leader].stays ? graph.pieces[leader].carried : carried_count + own;
  }
};

}  // namespace felzen::vote
