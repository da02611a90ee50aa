// What a survey learns about one input.
#pragma once

#include "host/base/numbers.hpp"

namespace felzen {

/// All its bytes are 0xff before anything is found.
struct Findings {
  /// The depths, in bits, that cameras and scanners store in 16-bit samples: 8, 10, 12 and 14.
  static constexpr int kDepths = 4;
  FELZEN_HD static constexpr u16 white_of(int depth) { return u16((256 << 2 * depth) - 1); }

  /// Of an image whose depth is in doubt. `kAbove + depth` counts the samples above that white.
  enum Sum { kSamples, kHighBytes, kSquaredHighBytes, kAbove };
  static constexpr int kSums = kAbove + kDepths;

  u64 least_order;
  u64 greatest_order_complement;
  u64 first_bad;  ///< The pixel or edge.
  u64 sums_less_one[kSums];
  /// The range, where it follows the samples.
  double low;
  double high;

  /// Maps doubles to integers of the same order.
  FELZEN_HD static u64 order_of(double value) {
    const u64 bits = bit_cast<u64>(value);
    return bits >> 63 ? ~bits : bits | u64{1} << 63;
  }
  FELZEN_HD static double value_of(u64 order) {
    return bit_cast<double>(order >> 63 ? order & ~(u64{1} << 63) : ~order);
  }

  FELZEN_HD bool has_samples() const { return least_order != ~u64{0}; }
  FELZEN_HD bool has_bad() const { return first_bad != ~u64{0}; }
  FELZEN_HD double least() const { return has_samples() ? value_of(least_order) : 0; }
  FELZEN_HD double greatest() const {
    return has_samples() ? value_of(~greatest_order_complement) : 0;
  }
  FELZEN_HD u64 sum(int which) const { return sums_less_one[which] + 1; }
};

/// How many samples at either end may be hot or dead pixels: a thousandth, and one pixel's in all
/// but the smallest images.
FELZEN_HD u64 possible_strays(u64 samples, int colours) {
  return samples < u64(colours) * 100 ? 0 : greater(samples / 1000, u64(colours));
}

}  // namespace felzen
