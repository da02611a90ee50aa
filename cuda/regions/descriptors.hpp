// What `Describer` can tally. A descriptor holds its inputs, and has any of three parts:
//   kSums        integers per region, to which a run of its pixels adds through a `Tally<u64>`;
//   kChannels    histograms of `kBins` per region, likewise through a `Tally<u32>`;
//   kBorderSums  integers per border, to which a crossing adds. The first `kDirected` are steps.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/primitives/tally.cuh"
#include "cuda/regions/histograms.hpp"
#include "cuda/regions/texture.hpp"

namespace felzen::descriptors {

FELZEN_HD int magnitude(int value) { return value < 0 ? -value : value; }

/// Their means are a region's centre in SLIC's space.
struct Centres {
  enum Sum { kL, kA, kB, kX, kY, kSums };
  PixelMap<Lab> image;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u64 sums[kSums] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      const int terms[kSums] = {pixel.l(), pixel.a(), pixel.b(), x, y};
      for (int i = 0; i < kSums; ++i) sums[i] += terms[i];
    }
    for (int i = 0; i < kSums; ++i) tally.add(i, sums[i]);
  }
};

/// R, G and B, and their steps across each border.
struct MeanColours {
  static constexpr u32 kSums = 3;
  static constexpr u32 kBorderSums = 3;
  static constexpr u32 kDirected = 3;
  PixelMap<Rgb> image;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u32 sums[3] = {};
    for (int x = begin; x < end; ++x)
      for (int c = 0; c < 3; ++c) sums[c] += image.row(y)[x].channel(c);
    for (int c = 0; c < 3; ++c) tally.add(c, sums[c]);
  }

  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    const Rgb from = image.row(at.y)[at.x];
    const Rgb to = image.row(at.y + at.dy)[at.x + at.dx];
    for (int c = 0; c < 3; ++c) tally.add(c, u64(to.channel(c) - from.channel(c)));
  }
};

/// The differences of neighbouring pixels in R, G and B, and then their sums.
struct PixelPairs {
  enum Channel { kRedDifference = 0, kRedSum = 3, kChannels = 6 };
  PixelMap<Rgb> image;
  LabelMap map;

  FELZEN_HD static void count(Rgb p, Rgb q, Tally<u32> tally) {
    for (int c = 0; c < 3; ++c) {
      const u32 difference = magnitude(p.channel(c) - q.channel(c));
      tally.add((kRedDifference + c) * kBins + lesser(difference >> 1, kBins - 1), 1);
      tally.add((kRedSum + c) * kBins + ((p.channel(c) + q.channel(c)) >> 4), 1);
    }
  }

  FELZEN_HD bool holds(int x, int y, i32 label) const {
    return u32(x) < u32(map.width) && u32(y) < u32(map.height) && map.row(y)[x] == label;
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    const i32 label = map.row(y)[begin];
    for (int x = begin; x < end; ++x) {
      const Rgb own = image.row(y)[x];
      bool paired = false;
      const auto pair_along = [&](int dx, int dy) {
        const bool ahead = holds(x + dx, y + dy, label);
        if (ahead) count(own, image.row(y + dy)[x + dx], tally);
        paired = paired || ahead || holds(x - dx, y - dy, label);
      };
      pair_along(1, 0);
      pair_along(0, 1);
      pair_along(1, 1);
      pair_along(1, -1);
      if (!paired) count(own, own, tally);
    }
  }
};

/// Counts of colours and Gabor responses, and the contrast across each border.
struct Appearance {
  /// Where each range of the sums begins.
  enum Range {
    kColourSums = 0,                                  ///< Of L, a and b, in the steps of `Lab`.
    kLightness = kColourSums + 3,                     ///< L from 0 to 100.
    kGreenRed = kLightness + 16,                      ///< a from -64 to 60.
    kBlueYellow = kGreenRed + 32,                     ///< b likewise.
    kOrientation = kBlueYellow + 32,                  ///< Of the strongest response.
    kEnergy = kOrientation + features::kTextureBins,  ///< Its strength.
    kSums = kEnergy + 8,
  };
  static constexpr u32 kBorderSums = 1;
  static constexpr u32 kDirected = 0;
  static constexpr float kFullContrast = 1024;
  PixelMap<Lab> image;
  features::TextureMap texture;

  // A pixel is shared between the two nearest of 32 bins. They are 16 steps apart, around grey.
  FELZEN_HD static void share(Tally<u64> tally, int first, int steps) {
    const int place = lesser(greater(steps - 512 + 16 * 16, 0), 16 * 31 - 1);
    tally.add(first + place / 16, 16 - place % 16);
    tally.add(first + place / 16 + 1, place % 16);
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    constexpr int kStepsPerLightnessBin = 25;
    u32 sums[3] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      sums[0] += pixel.l();
      sums[1] += pixel.a();
      sums[2] += pixel.b();
      tally.add(kLightness + lesser(pixel.l() / kStepsPerLightnessBin, 15), 1);
      share(tally, kGreenRed, pixel.a());
      share(tally, kBlueYellow, pixel.b());
      tally.add(kOrientation + texture.bin(x, y), 1);
      tally.add(kEnergy + lesser(texture.doublings(x, y), 7), 1);
    }
    for (int c = 0; c < 3; ++c) tally.add(kColourSums + c, sums[c]);
  }

  // A step in colour counts twice as much as one in lightness, which shading also causes. Contrast
  // levels off, so that a short sharp piece does not stand for a whole border.
  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    constexpr float kHalfContrast = 4 * Lab::kStepsPerUnit;
    const Lab p = image.row(at.y)[at.x];
    const Lab q = image.row(at.y + at.dy)[at.x + at.dx];
    const int l = p.l() - q.l();
    const int a = p.a() - q.a();
    const int b = p.b() - q.b();
    const float step = sqrtf(float(l * l + 4 * (a * a + b * b)));
    tally.add(0, quantised(kFullContrast * step / (step + kHalfContrast), kFullContrast));
  }
};

/// How many pixels bear each `Marker`, and how many a value that is none.
struct Markers {
  enum Sum { kBackground, kObject, kInvalid, kSums };
  Source markers;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    for (int x = begin; x < end; ++x)
      if (const u32 value = *markers.address<u8>(x, y, 0))
        tally.add(lesser(value, u32{kSums}) - 1, 1);
  }
};

}  // namespace felzen::descriptors
