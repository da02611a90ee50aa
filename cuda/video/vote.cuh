// Decides for each piece which segment it belongs to. The steps run in the order of this file.
#pragma once

#include "cuda/video/pieces.cuh"
#include "/tmp/lead/knob.hpp"

namespace felzen::vote {

/// Orders pieces by area, the earlier one first among equals.
FELZEN_HD u64 rank_of(const Piece& piece, u32 index) { return piece.sum.area << 32 | ~index; }
FELZEN_HD u32 index_in(u64 rank) { return ~u32(rank); }

/// A carried or proposed segment. All zero while empty.
struct Whole {
  ColourSum sum;
  u64 largest_piece;  ///< Its rank.
};

/// All zero at first.
struct Verdict {
  u64 host;  ///< The larger piece that this one goes with: how well it suits, above ~index.
  float doubt;
  u32 label;
  bool stays;
};

/// Colour distances here are sums over three channels, in 0..255 units.
struct Ballot {
  PieceGraph graph;
  Whole* proposed;
  Whole* carried;
  u32 carried_count;
  const float* doubts;  ///< Of each carried segment: its disagreement with the frames so far.
  Verdict* verdicts;
  int margin;      ///< How much nearer a piece must be to its new segment's colour to leave.
  float patience;  ///< The doubt that ends a segment, per pixel of its width.
  u32 min_size;
  int kFaint = KNOB(FAINT, 7);
  float kSlack = KNOB(SLACK, 0.2f);
  float kThin = KNOB(THIN, 0.f);
  int kTiny = KNOB(TINY, 20);
  float kPow = KNOB(POW, 0.5f);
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
  FELZEN_HD void operator()(std::size_t i) const {
    if (!graph.has_piece(i) || graph.pieces[i].carried < 0) return;
    const Piece& piece = graph.pieces[i];
    const Whole& old = carried[piece.carried];
    const Piece& core = graph.pieces[index_in(old.largest_piece)];
    const u64 united = old.sum.area + proposed[core.proposed].sum.area - core.sum.area;
    const float disagreement = 1 - float(core.sum.area) / float(united);
    const float doubt = greater(0.f, doubts[piece.carried] + disagreement - kSlack);
    const Rgb colour = piece.sum.mean();
    const int gain =
        colour.distance(old.sum.mean()) - colour.distance(proposed[piece.proposed].sum.mean());
    if (gain > margin || doubt > patience * powf(float(old.sum.area), kPow)) return;
    verdicts[i].stays = true;
    verdicts[i].doubt = doubt;
  }
};

struct ChooseHosts : Ballot {
  FELZEN_HD void operator()(std::size_t i) const {
    if (!graph.has_seam(i)) return;
    const Seam seam = graph.seam(i);
    const Piece& a = graph.pieces[seam.a];
    const Piece& b = graph.pieces[seam.b];
    if (a.proposed != b.proposed) return;
    const u32 guest = index_in(lesser(rank_of(a, seam.a), rank_of(b, seam.b)));
    const u64 area = graph.pieces[guest].sum.area;
    if (verdicts[guest].stays && area >= kTiny && seam.contrast >= kFaint * seam.length && area > kThin * seam.length) return;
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
    while (verdicts[leader].host) leader = index_in(verdicts[leader].host);
    const i32 own = graph.pieces[i].proposed;
    if (!verdicts[leader].stays) leader = index_in(proposed[own].largest_piece);
    verdicts[i].label = verdicts[leader].stays ? graph.pieces[leader].carried : carried_count + own;
  }
};

}  // namespace felzen::vote
