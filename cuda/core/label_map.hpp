#pragma once

#include <cstddef>

#include "host/base/numbers.hpp"

namespace felzen {

/// Packed labels or classes in an executor's memory. Negative ones are masked.
struct LabelMap {
  const i32* labels;
  int width;
  int height;

  FELZEN_HD u32 pixels() const { return u32(width) * u32(height); }
  FELZEN_HD const i32* row(int y) const { return labels + std::size_t(y) * width; }
};

/// Labels that run from 0 to below `*count`, which a GPU's host does not know.
struct Segments {
  LabelMap map;
  const i32* count;
};

/// Two 4-neighbours in different regions: (x, y) and the one a step on.
struct Crossing {
  int x;
  int y;
  int dx;
  int dy;

  FELZEN_HD Crossing reversed() const { return {x + dx, y + dy, -dx, -dy}; }
};

/// Where numbered labels and their count go, in an executor's memory.
struct LabelTarget {
  i32* labels;
  i32* count;
  i32 start_label = 0;
};

}  // namespace felzen
