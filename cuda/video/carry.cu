#include "cuda/video/carry.hpp"

#include "cuda/runtime/vectorised_for_each.cuh"
#include "/tmp/lead/knob.hpp"

namespace felzen {
namespace {

FELZEN_HD int inside(int place, int size) { return greater(0, lesser(place, size - 1)); }

struct Carry {
  LabelMap before;
  Motion motion;
  i32* carried;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    constexpr int kSide = Motion::kCellSide;
    i32* const out = carried + std::size_t(y) * before.width;
    if (motion.mismatch->is_cut()) {
      for (int x = begin; x < end; ++x) out[x] = kMaskedLabel;
      return;
    }
    const LabelMap map = before;
    const Shift* const shifts = motion.grid.shifts + std::size_t(y / kSide) * motion.grid.columns;
    for (int x = begin; x < end; x += kSide) {
      const Shift shift = shifts[x / kSide];
      const i32* const row = map.row(inside(y + shift.y, map.height));
      const int from = x + shift.x;
      if (x + kSide <= end && from >= 0 && from + kSide <= map.width) {
        std::memcpy(out + x, row + from, kSide * sizeof(i32));
        continue;
      }
      for (int i = 0; i < lesser(kSide, end - x); ++i) out[x + i] = row[inside(from + i, map.width)];
    }
  }
};

// A pixel on an outline goes to the segment whose pixels around it look most like it.
struct Snap {
  static constexpr int kRadius = 2;
  LabelMap carried;
  PixelMap<Rgb> colours;
  i32* snapped;
  int kUnlike = KNOB(UNLIKE, 48);
  int kLoyalty = KNOB(LOYAL, 48);

  FELZEN_HD i32 choose(int x, int y, i32 own, i32 rival) const {
    const Rgb centre = colours.row(y)[x];
    int lead = kLoyalty;
    for (int v = greater(y - kRadius, 0); v <= lesser(y + kRadius, carried.height - 1); ++v) {
      for (int u = greater(x - kRadius, 0); u <= lesser(x + kRadius, carried.width - 1); ++u) {
        const i32 label = carried.row(v)[u];
        const int likeness = greater(0, kUnlike - centre.distance(colours.row(v)[u]));
        lead += (int(label == own) - int(label == rival)) * likeness;
      }
    }
    return lead < 0 ? rival : own;
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = carried.row(y);
    const i32* const above = carried.row(greater(y - 1, 0));
    const i32* const below = carried.row(lesser(y + 1, carried.height - 1));
    i32* const out = snapped + std::size_t(y) * carried.width;
    for (int x = begin; x < end; ++x) {
      const i32 own = row[x];
      i32 rival = above[x];
      if (rival == own) rival = below[x];
      if (rival == own) rival = row[greater(x - 1, 0)];
      if (rival == own) rival = row[lesser(x + 1, carried.width - 1)];
      out[x] = rival == own || rival < 0 ? own : choose(x, y, own, rival);
    }
  }
};

}  // namespace

void carry_along(Executor& executor, const LabelMap& before, const Motion& motion, i32* carried) {
  for_each_span_vectorised(executor, before.width, before.height, Motion::kCellSide,
                           Carry{before, motion, carried});
}

void snap_to_edges(Executor& executor, const LabelMap& carried, PixelMap<Rgb> colours,
                   i32* snapped) {
  for_each_span_vectorised(executor, carried.width, carried.height, 1,
                           Snap{carried, colours, snapped});
}

}  // namespace felzen
