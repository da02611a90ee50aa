// Pixels packed into one word: 8-bit RGB, and CIELAB.
#pragma once

#include <cmath>

#include "host/base/numbers.hpp"

namespace felzen {

/// Limits a value to 0..`top`. NaN becomes 0.
FELZEN_HD float clipped(float value, float top) { return lesser(value > 0 ? value : 0.f, top); }
/// The nearest whole number in 0..`top`.
FELZEN_HD u32 quantised(float value, float top) {
  return u32(i32(clipped(value, top) + 0.5f));  // NOLINT(bugprone-incorrect-roundings)
}

struct Rgb {
  static constexpr u32 kMasked = kNone;
  u32 bits;

  /// From levels in 0..255 units.
  FELZEN_HD static Rgb of(float r, float g, float b) {
    return {quantised(r, 255) | quantised(g, 255) << 8 | quantised(b, 255) << 16};
  }
  FELZEN_HD bool masked() const { return bits == kMasked; }
  FELZEN_HD int channel(int c) const { return int(bits >> 8 * c & 255); }
  /// The sum of the channels' absolute differences.
  FELZEN_HD int distance(Rgb other) const {
    return abs(channel(0) - other.channel(0)) + abs(channel(1) - other.channel(1)) +
           abs(channel(2) - other.channel(2));
  }
  FELZEN_HD int grey() const {
    return (77 * channel(0) + 150 * channel(1) + 29 * channel(2) + 128) >> 8;
  }
};

/// L, a + 128 and b + 128 of an sRGB colour under D65, in steps of a quarter.
///
/// The powers are polynomials in square roots, good to 5e-5. Those round alike on every device
/// and vectorise, which neither `pow` nor tables do.
struct Lab {
  static constexpr u32 kMasked = kNone;
  static constexpr float kStepsPerUnit = 4;
  u32 bits;

  /// From levels in 0..255 units.
  FELZEN_HD static Lab of(float red, float green, float blue) {
    const float r = linear(red);
    const float g = linear(green);
    const float b = linear(blue);
    // NOLINTNEXTLINE(modernize-use-std-numbers): only near log10(e) by chance.
    const float x = compressed(0.433953f * r + 0.376219f * g + 0.189828f * b);
    const float y = compressed(0.212671f * r + 0.715160f * g + 0.072169f * b);
    const float z = compressed(0.017758f * r + 0.109477f * g + 0.872765f * b);
    return {steps(116 * y - 16) | steps(500 * (x - y) + 128) << 10 |
            steps(200 * (y - z) + 128) << 20};
  }
  FELZEN_HD bool masked() const { return bits == kMasked; }
  FELZEN_HD int l() const { return int(bits & 1023); }
  FELZEN_HD int a() const { return int(bits >> 10 & 1023); }
  FELZEN_HD int b() const { return int(bits >> 20 & 1023); }

 private:
  FELZEN_HD static u32 steps(float units) { return quantised(units * kStepsPerUnit, 1023); }

  FELZEN_HD static float linear(float level) {
    const float v = clipped(level, 255) * (1.f / 255);
    const float t = (v + 0.055f) * (1 / 1.055f);
    const float s = sqrtf(t);
    const float power =
        t * t *
        (0.0440092f +
         s * (1.2608235f + s * (-0.5388858f + s * (0.3208372f + s * -0.0868092f))));  // t^2.4
    return v > 0.04045f ? power : v * (1 / 12.92f);
  }

  FELZEN_HD static float compressed(float ratio) {
    const float q = sqrtf(sqrtf(ratio));
    const float cube_root =
        -0.0190563f + q * (0.5474222f + q * (0.7036927f + q * (-0.3079371f + q * 0.0758972f)));
    return ratio > 0.008856f ? cube_root : 7.787f * ratio + 16.f / 116;
  }
};

}  // namespace felzen
