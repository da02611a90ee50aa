#include "cuda/video/motion.hpp"

#include <cstdlib>
#include <utility>

#include "cuda/core/atomics.hpp"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

constexpr int kBlockSide = 2 * Motion::kCellSide;
constexpr int kBlockWindow = 2 * kBlockSide;
constexpr int kWorst = 1 << 24;

FELZEN_HD Shift shift_of(int x, int y) { return {std::int16_t(x), std::int16_t(y)}; }
FELZEN_HD int distance(Shift a, Shift b) { return abs(a.x - b.x) + abs(a.y - b.y); }

/// Every other row of a square around a cell, which is twice as wide as the cell, in two frames.
template <int kSide>
struct Window {
  static constexpr int kPixels = kSide * kSide / 2;
  const u8* now = nullptr;
  const u8* before = nullptr;
  int pitch;

  /// At the frame's border the square slides inwards. It stays null if there is no room.
  FELZEN_HD Window(BytePlane earlier, BytePlane later, int column, int row, Shift shift)
      : pitch(2 * later.width) {
    const auto start = [](int cell, int step, int size) {
      const int last = size - kSide - greater(step, 0);
      return lesser(greater(cell * (kSide / 2) - kSide / 4, greater(-step, 0)), last);
    };
    const int x = start(column, shift.x, later.width);
    const int y = start(row, shift.y, later.height);
    if ((x | y | (x + shift.x) | (y + shift.y)) < 0) return;
    now = later.row(y) + x;
    before = earlier.row(y + shift.y) + x + shift.x;
  }

  template <class Term>
  FELZEN_HD int sum(Term term) const {
    int total = 0;
    for (i64 y = 0; y < kSide / 2; ++y) {
      FELZEN_KEEP_ROLLED
      for (int x = 0; x < kSide; ++x) total += term(now[y * pitch + x], before[y * pitch + x]);
    }
    return total;
  }

  FELZEN_HD int difference() const {
    if (!now) return kWorst;
    const auto term = [](int a, int b) { return abs(a - b); };
#ifdef __CUDA_ARCH__
    return sum(term);
#else
    // With the rows side by side, whole vectors are compared and their lanes are summed only once.
    u8 rows[2][kPixels];
    for (i64 y = 0; y < kSide / 2; ++y) {
      std::memcpy(rows[0] + y * kSide, now + y * pitch, kSide);
      std::memcpy(rows[1] + y * kSide, before + y * pitch, kSide);
    }
    int total = 0;
    FELZEN_KEEP_ROLLED
    for (int i = 0; i < kPixels; ++i) total += term(rows[0][i], rows[1][i]);
    return total;
#endif
  }
};

struct Level {
  BytePlane before;
  BytePlane now;
};

/// Keeps the best shift offered for a cell. Each pixel of departure from the expected one costs a
/// little, so that noise moves nothing in flat areas.
template <int kSide>
struct Search {
  Level level;
  int column;
  int row;
  Shift expected;
  Shift best = expected;
  int least = -1;  ///< Not measured until another shift is offered.

  FELZEN_HD int difference(Shift shift) const {
    return Window<kSide>(level.before, level.now, column, row, shift).difference();
  }

  FELZEN_HD void offer(Shift shift) {
    constexpr int kDeparture = Window<kSide>::kPixels / 8;
    if (shift == best || shift == expected) return;
    if (least < 0) least = difference(expected);
    const int departure = kDeparture * lesser(distance(shift, expected), 8);
    if (departure >= least) return;
    if (const int found = departure + difference(shift); found < least) {
      least = found;
      best = shift;
    }
  }

  FELZEN_HD void look_around(int radius) {
    const Shift centre = best;
    for (int y = -radius; y <= radius; ++y)
      for (int x = -radius; x <= radius; ++x) offer(shift_of(centre.x + x, centre.y + y));
  }

  /// Offers the four nearest shifts of a grid whose cells are twice as wide.
  FELZEN_HD void ask(ShiftGrid parents, int scale) {
    for (int i = 1; i < 4; ++i) {
      const Shift shift = parents.at(column / 2 + (i & 1) * (column % 2 * 2 - 1),
                                     row / 2 + (i >> 1) * (row % 2 * 2 - 1));
      offer(shift_of(scale * shift.x, scale * shift.y));
    }
  }
};

struct MatchBlocks {
  Level level;
  ShiftGrid parents;  ///< Null at the coarsest level.
  ShiftGrid grid;

  FELZEN_HD void operator()(int row, int begin, int end) const {
    constexpr int kWidestSearch = 6;
    for (int column = begin; column < end; ++column) {
      const Shift parent = parents.shifts ? parents.at(column / 2, row / 2) : Shift{};
      Search<kBlockWindow> search{level, column, row, shift_of(2 * parent.x, 2 * parent.y)};
      if (parents.shifts) search.ask(parents, 2);
      search.offer({});
      search.look_around(parents.shifts ? 1 : kWidestSearch);
      grid.shifts[std::size_t(row) * grid.columns + column] = search.best;
    }
  }
};

// Near the outline of a moving thing, each cell picks the block that it belongs with. Where
// standing still explains it as well, it stands still: otherwise things drag their background.
struct ChooseForCells {
  Level level;
  ShiftGrid blocks;
  ShiftGrid grid;

  FELZEN_HD void operator()(int row, int begin, int end) const {
    for (int column = begin; column < end; ++column) {
      const Shift own = blocks.at(column / 2, row / 2);
      Shift& chosen = grid.shifts[std::size_t(row) * grid.columns + column];
      Search<kBlockSide> search{level, column, row, own};
      search.ask(blocks, 1);
      search.offer({});
      chosen = search.best;
    }
  }
};

struct MeasureMismatch {
  Level level;
  ShiftGrid blocks;
  Mismatch* mismatch;

  FELZEN_HD void operator()(std::size_t i) const {
    using Block = Window<kBlockWindow>;
    const Block block(level.before, level.now, int(i % blocks.columns), int(i / blocks.columns),
                      blocks.shifts[i]);
    if (!block.now) return;
    const int now = block.sum([](int a, int) { return a; }) / Block::kPixels;
    const int before = block.sum([](int, int b) { return b; }) / Block::kPixels;
    atomic::add(&mismatch->pixels, u64{Block::kPixels});
    atomic::add(&mismatch->difference, u64(block.difference()));
    atomic::add(&mismatch->pattern_difference,
                u64(block.sum([=](int a, int b) { return abs(a - now - b + before); })));
    atomic::add(&mismatch->pattern,
                u64(block.sum([=](int a, int b) { return abs(a - now) + abs(b - before); })));
  }
};

}  // namespace

Motion MotionFinder::find(Executor& executor, const Pyramid& before, const Pyramid& now) {
  const auto grid_of = [](BytePlane plane, int side, Shift* shifts) {
    return ShiftGrid{shifts, divide_up(plane.width, side), divide_up(plane.height, side)};
  };
  ShiftGrid cells = grid_of(now.brightness(0), Motion::kCellSide, nullptr);
  cells.shifts = fine_.reserve(cells.cells());
  Shift* spare = coarse_.reserve(cells.cells());
  executor.fill_bytes(mismatch_.reserve(1), 0, 1);
  if (lesser(now.width(), now.height()) < Pyramid::kLeastSide) {
    executor.fill_bytes(cells.shifts, 0, cells.cells());
    return {cells, mismatch_.data()};
  }
  // A cut is judged at about 100 pixels across, where noise has averaged out.
  const int judged = greater(now.levels() - 2, 0);
  ShiftGrid parents{};
  Level level{};
  for (int i = now.levels() - 1; i >= 0; --i) {
    level = {before.brightness(i), now.brightness(i)};
    const ShiftGrid blocks = grid_of(level.now, kBlockSide, spare);
    for_each_span_vectorised(executor, blocks.columns, blocks.rows, 1,
                             MatchBlocks{level, parents, blocks});
    if (i == judged)
      for_each_vectorised(executor, blocks.cells(),
                          MeasureMismatch{level, blocks, mismatch_.data()});
    parents = blocks;
    std::swap(spare, cells.shifts);
  }
  cells.shifts = spare;
  for_each_span_vectorised(executor, cells.columns, cells.rows, 1,
                           ChooseForCells{level, parents, cells});
  return {cells, mismatch_.data()};
}

}  // namespace felzen
