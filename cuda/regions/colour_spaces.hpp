// The colour spaces of selective search, and what it knows of regions in each.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/image/pixel_reader.hpp"
#include "cuda/primitives/tally.cuh"
#include "cuda/regions/histograms.hpp"

namespace felzen {

enum class ColourSpace { hsv, lab, rg_intensity, hue, intensity };

/// In the executor's memory.
struct ConvertedImage {
  /// Three channels of 8 bits, and a fourth that is 0 where masked. One channel comes three times.
  PixelMap<Rgb> pixels;
  /// Each channel's colour bin and then each one's texture bin, in 5 bits apiece.
  PixelMap<u32> bins;
};

class ColourConverter {
 public:
  explicit ColourConverter(Executor& executor) : executor_(executor) {}

  /// The result lasts until the next call. Does not wait.
  ConvertedImage convert(const PixelMap<Rgb>& rgb, const PixelMap<Lab>& lab, ColourSpace space);

 private:
  Executor& executor_;
  Buffer<Rgb> pixels_{executor_.space()};
  Buffer<u32> bins_{executor_.space()};
};

namespace descriptors {

/// Histograms of colour and of texture, and for ranking, the contrast across each border.
struct Parts {
  enum Channel { kColour = 0, kTexture = 3, kChannels = 6 };
  enum Contrast { kLight, kChroma, kBorderSums };
  static constexpr u32 kDirected = 0;
  PixelMap<u32> bins;
  PixelMap<Lab> lab;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    for (int x = begin; x < end; ++x) {
      const u32 packed = bins.row(y)[x];
      for (u32 c = 0; c < kChannels; ++c) tally.add(c * kBins + (packed >> 5 * c & 31), 1);
    }
  }

  FELZEN_HD Lab behind(Crossing at) const {
    const Lab far = lab.row(lesser(
        greater(at.y - at.dy, 0), lab.height - 1))[lesser(greater(at.x - at.dx, 0), lab.width - 1)];
    return far.masked() ? lab.row(at.y)[at.x] : far;
  }

  // Contrast levels off, so that a short sharp piece does not stand for a whole outline.
  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    const Lab p = behind(at);
    const Lab q = behind(at.reversed());
    tally.add(kLight, lesser(abs(p.l() - q.l()), 100));
    tally.add(kChroma, lesser(abs(p.a() - q.a()) + abs(p.b() - q.b()), 60));
  }
};

}  // namespace descriptors
}  // namespace felzen
