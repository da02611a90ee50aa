// Where each descriptor keeps its numbers within a region's or a border's row.
#pragma once

#include "host/base/numbers.hpp"

namespace felzen::descriptors {

/// The bins of one channel in `Histograms`.
inline constexpr u32 kBins = 32;

/// Of `Describer::centres`. The mean of each over a region is its centre in SLIC's space.
enum Centre { kL, kA, kB, kX, kY, kCoordinates };

/// Of `Describer::markers`: counts of pixels.
enum Marked { kAsBackground, kAsObject, kAsNeither, kMarkings };

/// The first of three histograms (R, G and B) in `Describer::pixel_pairs`.
enum PairChannel { kDifferences = 0, kSums = 3, kPairChannels = 6 };

/// The histograms of `Describer::objects`.
enum ObjectChannel { kObjectL, kObjectA, kObjectB, kGradient, kObjectChannels };
/// Its sums across a border, in Lab steps: the step in L from a to b, its magnitude, and that of
/// the step in colour, all between pixels 3 apart; and the last again between pixels 9 apart.
enum Contrast { kStep, kLight, kChroma, kFarChroma, kContrasts };

/// A range of the sums of `Describer::appearance`.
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
inline constexpr u32 kAppearanceSums = kEnergy.end();
/// The most that one pair of pixels adds to its border's only sum.
inline constexpr float kFullContrast = 1024;

}  // namespace felzen::descriptors
