// The pieces into which a frame's own segments and the carried ones cut each other.
#pragma once

#include "cuda/primitives/components.hpp"
#include "cuda/primitives/pair_counter.cuh"
#include "cuda/video/evidence.hpp"

namespace felzen {

struct PixelSum {
  u64 area;
  u64 channels[3];
  u64 surprise;

  FELZEN_HD void add(const PixelSum& other, bool shared) {
    atomic::add(&area, other.area, shared);
    atomic::add(&surprise, other.surprise, shared);
    for (int c = 0; c < 3; ++c) atomic::add(channels + c, other.channels[c], shared);
  }
  FELZEN_HD float mean_surprise() const { return float(surprise) / float(area); }
  FELZEN_HD Rgb mean() const {
    return {u32(channels[0] / area | channels[1] / area << 8 | channels[2] / area << 16)};
  }
};

struct Piece {
  PixelSum sum;
  i32 proposed;  ///< The frame's own segment that it lies in.
  i32 carried;   ///< Negative for none.
};

/// Where two pieces touch.
struct Seam {
  static constexpr int kContrastBits = 37;
  u32 a;
  u32 b;
  u64 length;    ///< In pairs of neighbours.
  u64 contrast;  ///< The sum of those pairs' colour distances.
};

/// In an executor's memory. A GPU's host does not know the counts, so the tables may be too small.
struct PieceGraph {
  const i32* map;  ///< Each pixel's piece, numbered by first appearance.
  const i32* count;
  u32 room;
  Piece* pieces;
  PairTable table;
  u64 seam_room;
  const PairSlot* seams;
  const PairTable::Status* seam_status;

  FELZEN_HD bool fits() const { return u32(*count) <= room && !table.status->overflowed; }
  FELZEN_HD bool has_piece(std::size_t i) const { return i < u32(*count) && fits(); }
  FELZEN_HD bool has_seam(std::size_t i) const { return i < seam_status->pairs && fits(); }
  FELZEN_HD Seam seam(std::size_t i) const {
    const PairSlot slot = seams[i];
    return {slot.first(), slot.second(), slot.count >> Seam::kContrastBits,
            slot.count & ((u64{1} << Seam::kContrastBits) - 1)};
  }
};

class PieceCutter {
 public:
  explicit PieceCutter(Space space) : space_(space) {}

  /// Lasts until the next call. Nothing waits.
  PieceGraph cut(Executor& executor, ComponentFinder& finder, const Evidence& evidence,
                 int connectivity);
  /// Sizes the next tables by what the last graph held.
  void expect(u32 pieces, PairTable::Status seams);

 private:
  Space space_;
  u32 expected_pieces_ = 8192;
  u64 table_slots_ = 65536;
  Buffer<i32> map_{space_};
  Buffer<i32> count_{space_};
  Buffer<Piece> pieces_{space_};
  Buffer<PairTable::Status> status_{space_};
  Buffer<PairSlot> slots_{space_};
  Buffer<PairSlot> seams_{space_};
};

}  // namespace felzen
