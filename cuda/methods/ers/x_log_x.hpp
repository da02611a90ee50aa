// x log2 x in integers, and exactly convex.
//
// Both greedy schemes rest on gains that never rise. A rounded logarithm would break that in its
// last bit, so this joins points of the curve by lines of whole, ascending slopes.
#pragma once

#include <cmath>
#include <vector>

#include "host/base/numbers.hpp"

namespace felzen::ers {

struct XLogX {
  static constexpr double kUnit = 1 << 24;
  static constexpr int kLinesPerOctaveLog2 = 7;
  static constexpr int kOctaves = 34;

  struct Line {
    u64 slope;
    u64 intercept;
  };
  const Line* lines;

  /// In `kUnit`s, for x below 2^34.
  FELZEN_HD u64 operator()(u64 x) const {
    // The leading bits of 2x + 1 pick the line, so that 0 is no special case.
    const u64 bits = bit_cast<u64>(double(i64(2 * x + 1)));
    const Line line = lines[(bits >> (52 - kLinesPerOctaveLog2)) - (1023 << kLinesPerOctaveLog2)];
    return line.slope * x - line.intercept;
  }

  /// The entropy of splitting `whole` into `part` and the rest, times `whole`. It never falls as
  /// either side grows.
  FELZEN_HD u64 split(u64 whole, u64 part) const {
    return (*this)(whole) - (*this)(whole - part) - (*this)(part);
  }

  static std::vector<Line> make_lines() {
    constexpr int kPerOctave = 1 << kLinesPerOctaveLog2;
    // Line i serves the x whose 2x + 1 lies from bound(i) to bound(i + 1).
    const auto bound = [](int i) {
      return std::ldexp(1 + double(i % kPerOctave) / kPerOctave, i / kPerOctave);
    };
    const auto first_x = [&](int i) { return std::ceil((bound(i) - 1) / 2); };
    const auto exact = [](double x) { return x > 0 ? x * std::log2(x) : 0; };
    std::vector<Line> table;
    Line line{0, 0};
    for (int i = 0; i < (kOctaves + 1) * kPerOctave; ++i) {
      const double from = first_x(i);
      const double to = first_x(i + 1);
      if (to > from) {
        const auto slope = u64(std::llround((exact(to) - exact(from)) / (to - from) * kUnit));
        line = {slope, line.intercept + (slope - line.slope) * u64(from)};
      }
      table.push_back(line);
    }
    return table;
  }
};

}  // namespace felzen::ers
