#include "cuda/video/carry.hpp"

#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

FELZEN_HD int inside(int place, int size) { return greater(0, lesser(place, size - 1)); }

/// Fills a span of a row with what `before` holds where those pixels came from.
template <class T>
FELZEN_HD void fetch_moved(PixelMap<T> before, ShiftGrid grid, int y, int begin, int end, T* out) {
  constexpr int kSide = Motion::kCellSide;
  const Shift* const shifts = grid.shifts + std::size_t(y / kSide) * grid.columns;
  for (int x = begin; x < end; x += kSide) {
    const Shift shift = shifts[x / kSide];
    const T* const row = before.row(inside(y + shift.y, before.height));
    const int from = x + shift.x;
    if (x + kSide <= end && from >= 0 && from + kSide <= before.width) {
      std::memcpy(out + x, row + from, kSide * sizeof(T));
      continue;
    }
    for (int i = 0; i < lesser(kSide, end - x); ++i)
      out[x + i] = row[inside(from + i, before.width)];
  }
}

struct Carry {
  PixelMap<i32> before;
  Motion motion;
  i32* carried;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    i32* const out = carried + std::size_t(y) * before.width;
    if (motion.mismatch->is_cut())
      for (int x = begin; x < end; ++x) out[x] = kMaskedLabel;
    else
      fetch_moved(before, motion.grid, y, begin, end, out);
  }
};

struct MeasureSurprise {
  PixelMap<u8> before;
  BytePlane now;
  ShiftGrid grid;
  u8* surprise;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    u8* const out = surprise + std::size_t(y) * before.width;
    const u8* const seen = now.row(y);
    fetch_moved(before, grid, y, begin, end, out);
    FELZEN_SIMD
    for (int x = begin; x < end; ++x) out[x] = u8(abs(out[x] - seen[x]));
  }
};

// A pixel on an outline goes to the segment whose pixels around it look most like it.
struct Snap {
  static constexpr int kRadius = 2;
  static constexpr int kUnlike = 48;  ///< The colour distance from which a neighbour has no say.
  LabelMap carried;
  const i32* proposal;
  PixelMap<Rgb> colours;
  i32* snapped;

  FELZEN_HD i32 choose(int x, int y, i32 own, i32 rival) const {
    const Rgb centre = colours.row(y)[x];
    int lead = kUnlike;  // The pixel itself counts twice.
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
    const i32* const own = proposal + std::size_t(y) * carried.width;
    const int up = y > 0 ? -carried.width : 0;
    const int down = y + 1 < carried.height ? carried.width : 0;
    const int last = carried.width - 1;
    i32* const out = snapped + std::size_t(y) * carried.width;
    for (int x = begin; x < end; ++x) {
      const auto across = [&](int at) { return (row[at] != row[x]) & (own[at] == own[x]); };
      int at = x + up;
      if (!across(at)) at = x + down;
      if (!across(at)) at = greater(x - 1, 0);
      if (!across(at)) at = lesser(x + 1, last);
      out[x] = across(at) && row[at] >= 0 ? choose(x, y, row[x], row[at]) : row[x];
    }
  }
};

}  // namespace

void carry_along(Executor& executor, const LabelMap& before, const Motion& motion, i32* carried) {
  for_each_span_vectorised(executor, before.width, before.height, Motion::kCellSide,
                           Carry{{before.labels, before.width, before.height}, motion, carried});
}

void measure_surprise(Executor& executor, BytePlane before, BytePlane now, const Motion& motion,
                      u8* surprise) {
  for_each_span_vectorised(
      executor, now.width, now.height, Motion::kCellSide,
      MeasureSurprise{{before.levels, now.width, now.height}, now, motion.grid, surprise});
}

void snap_to_edges(Executor& executor, const LabelMap& carried, const i32* proposal,
                   PixelMap<Rgb> colours, i32* snapped) {
  for_each_span_vectorised(executor, carried.width, carried.height, 1,
                           Snap{carried, proposal, colours, snapped});
}

}  // namespace felzen
