// The arithmetic of the blur and the edge weights. Every rounding is part of the result, so all
// code that uses it is compiled without fused multiply-add.
#pragma once

#include <cmath>

#include "cuda/core/edge.hpp"
#include "cuda/core/source.hpp"
#include "host/base/numbers.hpp"

namespace felzen {

enum class Border {
  repeat,          ///< aa|abc
  mirror_with,     ///< ba|abc
  mirror_without,  ///< cb|abc
};

/// Half of a symmetric kernel: `taps[0]` is the centre.
struct Blur {
  const float* taps;
  int radius;
  Border border;

  /// The position that stands in for `i` on a line of `length` samples.
  FELZEN_HD int inside(int i, int length) const {
    if (i >= 0 && i < length) return i;
    if (border == Border::repeat || length == 1) return i < 0 ? 0 : length - 1;
    const i64 skip = border == Border::mirror_without;
    const i64 period = 2 * (length - skip);
    const i64 phase = (i % period + period) % period;
    return int(phase < length ? phase : period - phase - 1 + skip);
  }
};

/// Going outwards, a masked sample repeats the one before it, as if the image ended there.
FELZEN_HD float unmasked_or(float sample, float nearer) {
  return is_masked(sample) ? nearer : sample;
}

FELZEN_HD float add_tap(float sum, float tap, float before, float after) {
  return sum + tap * (before + after);
}

/// Blurs along one axis. `sample(offset)` reads relative to the centre.
template <bool kMasked, class Sample>
FELZEN_HD float blur_at(const float* taps, int radius, Sample sample) {
  float before = sample(0);
  float after = before;
  float sum = taps[0] * before;
  FELZEN_UNROLL
  for (int i = 1; i <= radius; ++i) {
    before = kMasked ? unmasked_or(sample(-i), before) : sample(-i);
    after = kMasked ? unmasked_or(sample(i), after) : sample(i);
    sum = add_tap(sum, taps[i], before, after);
  }
  return sum;
}

FELZEN_HD float add_squared_difference(float sum, float a, float b) {
  return sum + (a - b) * (a - b);
}

/// An edge with a masked end comes out absent.
FELZEN_HD u32 weight_from_squares(float sum) { return weight_bits(sqrtf(sum)); }

}  // namespace felzen
