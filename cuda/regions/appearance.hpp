// What a region looks like, as counts, so that merging regions is addition.
#pragma once

#include <span>

#include "host/base/numbers.hpp"

namespace felzen::features {

/// A range of an appearance's counts.
struct Bins {
  int first;
  int count;

  constexpr int end() const { return first + count; }
};

/// Of L, a and b, in the steps of `Lab`.
inline constexpr Bins kColourSums{0, 3};
/// L from 0 to 100.
inline constexpr Bins kLightness{kColourSums.end(), 16};
/// a and b from -64 to 60. A pixel is shared between the two nearest bins.
inline constexpr Bins kGreenRed{kLightness.end(), 32};
inline constexpr Bins kBlueYellow{kGreenRed.end(), 32};
/// The angle of the strongest Gabor response, and its strength.
inline constexpr Bins kOrientation{kBlueYellow.end(), 7};
inline constexpr Bins kEnergy{kOrientation.end(), 8};
inline constexpr int kCounts = kEnergy.end();

struct Appearance {
  double area;
  double counts[kCounts];

  std::span<const double> operator[](Bins bins) const {
    return {counts + bins.first, std::size_t(bins.count)};
  }
  Appearance& operator+=(const Appearance& other);
};

/// From 0 for histograms of one shape to 1 for disjoint ones, whatever their totals.
double chi_squared(std::span<const double> g, std::span<const double> h);

/// From 0 for regions that look alike to about 1.
double distance(const Appearance& a, const Appearance& b);

}  // namespace felzen::features
