#pragma once

#include "cuda/video/pyramid.hpp"

namespace felzen {

/// From a place in a frame to where its content was in the frame before, in whole pixels.
struct alignas(4) Shift {
  std::int16_t x;
  std::int16_t y;

  FELZEN_HD bool operator==(Shift other) const { return x == other.x && y == other.y; }
};

/// A shift for each square cell of a frame, in an executor's memory.
struct ShiftGrid {
  Shift* shifts;
  int columns;
  int rows;

  FELZEN_HD std::size_t cells() const { return std::size_t(columns) * rows; }
  /// That of the nearest cell, for a place outside.
  FELZEN_HD Shift at(int column, int row) const {
    return shifts[std::size_t(greater(0, lesser(row, rows - 1))) * columns +
                  greater(0, lesser(column, columns - 1))];
  }
};

/// How well the motion explains a frame, as sums of levels over a coarse copy.
struct Mismatch {
  u64 pixels;
  u64 difference;
  u64 pattern_difference;  ///< With each block's mean taken off, so that exposure does not count.
  u64 pattern;             ///< How far both frames stray from their blocks' means.

  FELZEN_HD bool is_cut() const {
    return difference > 8 * pixels && 100 * pattern_difference > 45 * pattern;
  }
};

struct Motion {
  static constexpr int kCellSide = 4;

  ShiftGrid grid;
  const Mismatch* mismatch;
};

/// Matches blocks from the coarsest level of two pyramids down to the finest. It works in integers,
/// so every device finds the same motion.
class MotionFinder {
 public:
  explicit MotionFinder(Space space) : coarse_(space), fine_(space), mismatch_(space) {}

  /// The frames have one size. Below `Pyramid::kLeastSide` they count as still. The result lasts
  /// until the next call, and nothing waits.
  Motion find(Executor& executor, const Pyramid& before, const Pyramid& now);

 private:
  Buffer<Shift> coarse_;
  Buffer<Shift> fine_;
  Buffer<Mismatch> mismatch_;
};

}  // namespace felzen
