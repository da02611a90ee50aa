// What greedy merging knows of regions and borders. descriptors.hpp explains the three parts.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/primitives/tally.cuh"
#include "cuda/regions/cues.hpp"
#include "cuda/regions/histograms.hpp"

namespace felzen::descriptors {

struct Objects {
  enum Sum { kL, kA, kB, kEnergy, kRow, kSums };
  enum Channel { kLightness, kGreenRed, kBlueYellow, kFineTexture, kCoarseTexture, kChannels };
  /// Across a border, at each level of the cues. Steps cancel along it where they are texture.
  enum Step { kLightStep, kGreenRedStep, kBlueYellowStep, kEnergyStep, kSteps };
  enum Contrast { kLight, kChroma, kQuieterSide, kContrasts };
  /// All levels' steps come first, then the crossings' own x and y, and then the contrasts.
  static constexpr u32 kDirection = Cues::kLevels * kSteps;
  static constexpr u32 kDirected = kDirection + 2;
  static constexpr u32 kBorderSums = kDirected + Cues::kLevels * kContrasts;

  PixelMap<Lab> image;
  Cues cues;

  FELZEN_HD static u32 bin(int value) { return u32(lesser(greater(value, 0), int{kBins} - 1)); }

  // Fine near grey, where most of a photograph's colours lie.
  FELZEN_HD static u32 chroma_bin(int steps) {
    const int offset = steps - 512;
    const int distance = abs(offset);
    const int level = distance < 64 ? distance >> 3 : 8 + ((distance - 64) >> 5);
    return bin(offset < 0 ? 15 - level : 16 + level);
  }

  // A logarithm, in sixteenths of an octave.
  FELZEN_HD static int loudness(Cue cue) { return bit_cast<i32>(float(cue.energy() + 8)) >> 19; }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u32 sums[kRow] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      sums[kL] += pixel.l();
      sums[kA] += pixel.a();
      sums[kB] += pixel.b();
      sums[kEnergy] += cues.at(0, x, y).energy();
    }
    for (int i = 0; i < kRow; ++i) tally.add(i, sums[i]);
    tally.add(kRow, u64(y) * (end - begin));
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    const u8* const fine = cues.textures[0] + std::size_t(cues.row(y)) * cues.levels[0].width;
    const u8* const coarse = cues.textures[1] + std::size_t(cues.row(y) / 2) * cues.levels[1].width;
    for (int x = begin; x < end; ++x) {
      const Lab own = image.row(y)[x];
      tally.add(kLightness * kBins + bin(own.l() / 13), 1);
      tally.add(kGreenRed * kBins + chroma_bin(own.a()), 1);
      tally.add(kBlueYellow * kBins + chroma_bin(own.b()), 1);
      tally.add(kFineTexture * kBins + fine[cues.column(x)], 1);
      tally.add(kCoarseTexture * kBins + coarse[cues.column(x) / 2], 1);
    }
  }

  /// The cue on the side from which a crossing starts.
  FELZEN_HD Cue behind(Crossing at, int level) const {
    const Cue cue =
        cues.at(level, lesser(greater(at.x - at.dx * cues.reach[level], 0), image.width - 1),
                lesser(greater(at.y - at.dy * cues.reach[level], 0), image.height - 1));
    return cue.masked() ? cues.at(level, at.x, at.y) : cue;
  }

  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    int terms[kBorderSums];
    terms[kDirection] = at.dx;
    terms[kDirection + 1] = at.dy;
    for (int level = 0; level < Cues::kLevels; ++level) {
      const Cue p = behind(at, level);
      const Cue q = behind(at.reversed(), level);
      int* const steps = terms + level * kSteps;
      steps[kLightStep] = q.l() - p.l();
      steps[kGreenRedStep] = q.a() - p.a();
      steps[kBlueYellowStep] = q.b() - p.b();
      steps[kEnergyStep] = loudness(q) - loudness(p);
      int* const contrasts = terms + kDirected + level * kContrasts;
      contrasts[kLight] = abs(steps[kLightStep]);
      contrasts[kChroma] = abs(steps[kGreenRedStep]) + abs(steps[kBlueYellowStep]);
      contrasts[kQuieterSide] = lesser(p.energy(), q.energy());
    }
    tally.add_all(terms);
  }
};

}  // namespace felzen::descriptors
