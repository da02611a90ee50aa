// Colour and texture at four scales. A large image is first reduced to about the size that merging
// was fitted on, so that a scene gives the same cues at any resolution.
#pragma once

#include "cuda/image/pixel_reader.hpp"

namespace felzen {

/// L, a and b in the steps of `Lab`, and the strength of the gradient. Each is below 1024 and has
/// 16 bits, so that a weighted sum of cues is one sum of words.
struct Cue {
  static constexpr u64 kMasked = ~u64{0};
  u64 bits;

  FELZEN_HD bool masked() const { return bits == kMasked; }
  FELZEN_HD int l() const { return u16(bits); }
  FELZEN_HD int a() const { return u16(bits >> 16); }
  FELZEN_HD int b() const { return u16(bits >> 32); }
  FELZEN_HD int energy() const { return u16(bits >> 48); }
};

struct Cues {
  static constexpr int kLevels = 4;
  static constexpr int kTexturedLevels = 2;
  /// Each is half as wide and high as the one before.
  PixelMap<Cue> levels[kLevels];
  /// Four orientations of each cell's gradient, by eight octaves of its strength.
  const u8* textures[kTexturedLevels];
  /// How many pixels beyond a border each level is sampled.
  int reach[kLevels];
  u64 x_factor;  ///< Cells of the first level per pixel, in units of 2^-32.
  u64 y_factor;
  float pixels_per_cell;

  FELZEN_HD int column(int x) const { return int(u64(x) * x_factor >> 32); }
  FELZEN_HD int row(int y) const { return int(u64(y) * y_factor >> 32); }
  FELZEN_HD Cue at(int level, int x, int y) const {
    return levels[level].row(row(y) >> level)[column(x) >> level];
  }
};

class CuePyramid {
 public:
  explicit CuePyramid(Executor& executor) : executor_(executor) {}

  /// The result is in the executor's memory until the next call. Does not wait.
  Cues build(const PixelMap<Lab>& image);

 private:
  Executor& executor_;
  Buffer<Cue> colours_{executor_.space()};
  Buffer<Cue> levels_{executor_.space()};
  Buffer<u8> textures_{executor_.space()};
};

}  // namespace felzen
