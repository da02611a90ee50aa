// What each descriptor adds to a region for a run of its pixels, and to a border for a crossing.
#pragma once

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"
#include "cuda/regions/descriptors.hpp"
#include "cuda/regions/texture.hpp"

namespace felzen::descriptors {

static_assert(kOrientation.count == features::kTextureBins);

FELZEN_HD int magnitude(int value) { return value < 0 ? -value : value; }

struct SumCentres {
  PixelMap<Lab> image;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u64 sums[kCoordinates] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      const int terms[kCoordinates] = {pixel.l(), pixel.a(), pixel.b(), x, y};
      for (int i = 0; i < kCoordinates; ++i) sums[i] += terms[i];
    }
    for (int i = 0; i < kCoordinates; ++i) tally.add(i, sums[i]);
  }
};

struct SumColours {
  PixelMap<Rgb> image;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u32 sums[3] = {};
    for (int x = begin; x < end; ++x)
      for (int c = 0; c < 3; ++c) sums[c] += image.row(y)[x].channel(c);
    for (int c = 0; c < 3; ++c) tally.add(c, sums[c]);
  }
};

struct SumSteps {
  PixelMap<Rgb> image;

  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    const Rgb from = image.row(at.y)[at.x];
    const Rgb to = image.row(at.y + at.dy)[at.x + at.dx];
    for (int c = 0; c < 3; ++c) tally.add(c, u64(to.channel(c) - from.channel(c)));
  }
};

struct CountPairs {
  PixelMap<Rgb> image;
  LabelMap map;

  FELZEN_HD static void count(Rgb p, Rgb q, Tally<u32> tally) {
    for (int c = 0; c < 3; ++c) {
      const u32 difference = magnitude(p.channel(c) - q.channel(c));
      tally.add((kDifferences + c) * kBins + lesser(difference >> 1, kBins - 1), 1);
      tally.add((kSums + c) * kBins + ((p.channel(c) + q.channel(c)) >> 4), 1);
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

struct CountColours {
  PixelMap<Rgb> image;
  LabelMap map;
  PairTable table;

  FELZEN_HD u32 colour(int x, int y) const { return image.row(y)[x].bits & 0xf0f0f0; }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    for_each_run(
        begin, end, [&](int a, int b) { return row[a] == row[b] && colour(a, y) == colour(b, y); },
        [&](int start, int stop) {
          if (row[start] >= 0) table.add(row[start], colour(start, y), stop - start);
        });
  }
};

/// The pixel at (x, y), or `instead` where there is none.
FELZEN_HD Lab pixel_or(const PixelMap<Lab>& image, int x, int y, Lab instead) {
  if (u32(x) >= u32(image.width) || u32(y) >= u32(image.height)) return instead;
  const Lab pixel = image.row(y)[x];
  return pixel.masked() ? instead : pixel;
}

struct CountObjectBins {
  PixelMap<Lab> image;

  FELZEN_HD static u32 bin(int value) { return u32(lesser(greater(value, 0), int{kBins} - 1)); }

  // Fine near grey, where most of a photograph's colours lie.
  FELZEN_HD static u32 chroma_bin(int steps) {
    const int offset = steps - 512;
    const int distance = magnitude(offset);
    const int level = distance < 64 ? distance >> 3 : 8 + ((distance - 64) >> 5);
    return bin(offset < 0 ? 15 - level : 16 + level);
  }

  // Four orientations of the gradient, by eight octaves of its strength.
  FELZEN_HD static u32 gradient_bin(int dx, int dy) {
    const int across = magnitude(dx);
    const int down = magnitude(dy);
    int orientation = 2 + int{(dx ^ dy) < 0};
    if (down >= 2 * across) orientation = 1;
    if (across >= 2 * down) orientation = 0;
    const int octave = int(bit_cast<u32>(float(across + down + 2)) >> 23) - 128;
    return u32(orientation + 4 * lesser(octave, 7));
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    for (int x = begin; x < end; ++x) {
      const Lab own = image.row(y)[x];
      const auto light = [&](int dx, int dy) { return pixel_or(image, x + dx, y + dy, own).l(); };
      tally.add(kObjectL * kBins + bin(own.l() / 13), 1);
      tally.add(kObjectA * kBins + chroma_bin(own.a()), 1);
      tally.add(kObjectB * kBins + chroma_bin(own.b()), 1);
      tally.add(
          kGradient * kBins + gradient_bin(light(1, 0) - light(-1, 0), light(0, 1) - light(0, -1)),
          1);
    }
  }
};

struct SumObjectContrasts {
  PixelMap<Lab> image;

  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    const auto along = [&](int steps, Lab instead) {
      return pixel_or(image, at.x + steps * at.dx, at.y + steps * at.dy, instead);
    };
    const Lab p = along(-1, image.row(at.y)[at.x]);
    const Lab q = along(2, image.row(at.y + at.dy)[at.x + at.dx]);
    const Lab far_p = along(-4, p);
    const Lab far_q = along(5, q);
    tally.add(kStep, u64(q.l() - p.l()));
    tally.add(kLight, magnitude(q.l() - p.l()));
    tally.add(kChroma, magnitude(q.a() - p.a()) + magnitude(q.b() - p.b()));
    tally.add(kFarChroma, magnitude(far_q.a() - far_p.a()) + magnitude(far_q.b() - far_p.b()));
  }
};

struct CountMarkers {
  Source markers;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    for (int x = begin; x < end; ++x)
      if (const u32 value = *markers.address<u8>(x, y, 0))
        tally.add(lesser(value, u32{kMarkings}) - 1, 1);
  }
};

struct CountAppearance {
  PixelMap<Lab> image;
  features::TextureMap texture;

  // Bins are 16 steps apart, and the middle one is grey.
  FELZEN_HD static void share(Tally<u64> tally, Bins bins, int steps) {
    const int place = lesser(greater(steps - 512 + 8 * bins.count, 0), 16 * (bins.count - 1) - 1);
    tally.add(bins.first + place / 16, 16 - place % 16);
    tally.add(bins.first + place / 16 + 1, place % 16);
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    constexpr int kStepsPerLightnessBin = 25;
    u32 sums[3] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      sums[0] += pixel.l();
      sums[1] += pixel.a();
      sums[2] += pixel.b();
      tally.add(kLightness.first + lesser(pixel.l() / kStepsPerLightnessBin, kLightness.count - 1),
                1);
      share(tally, kGreenRed, pixel.a());
      share(tally, kBlueYellow, pixel.b());
      tally.add(kOrientation.first + texture.bin(x, y), 1);
      tally.add(kEnergy.first + lesser(texture.doublings(x, y), kEnergy.count - 1), 1);
    }
    for (int c = 0; c < 3; ++c) tally.add(kColourSums.first + c, sums[c]);
  }
};

// A step in colour counts twice as much as one in lightness, which shading also causes. Contrast
// levels off, so that a short sharp piece does not stand for a whole border.
struct SumContrast {
  PixelMap<Lab> image;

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

}  // namespace felzen::descriptors
