#include "cuda/regions/cues.hpp"

#include <algorithm>
#include <cmath>

#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

constexpr double kFittedPixels = 481 * 321;

FELZEN_HD Cue cue_of(u32 l, u32 a, u32 b) { return {l | u64{a} << 16 | u64{b} << 32}; }

struct Widen {
  const Lab* pixels;
  Cue* cells;

  FELZEN_HD void operator()(std::size_t i) const {
    const Lab pixel = pixels[i];
    cells[i].bits = pixel.masked() ? Cue::kMasked : cue_of(pixel.l(), pixel.a(), pixel.b()).bits;
  }
};

struct Reduce {
  PixelMap<Lab> image;
  u64 x_factor;
  u64 y_factor;
  Cue* cells;
  u32 width;

  FELZEN_HD static int first_pixel(u64 cell, u64 factor, int pixels) {
    return int(lesser(divide_up(cell << 32, factor), u64(pixels)));
  }

  FELZEN_HD void operator()(std::size_t i) const {
    const u32 row = u32(i) / width;
    const u32 column = u32(i) % width;
    const int left = first_pixel(column, x_factor, image.width);
    const int right = first_pixel(column + 1, x_factor, image.width);
    const int bottom = first_pixel(row + 1, y_factor, image.height);
    u32 count = 0;
    u32 sums[3] = {};
    for (int y = first_pixel(row, y_factor, image.height); y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        const Lab pixel = image.row(y)[x];
        if (pixel.masked()) continue;
        ++count;
        sums[0] += pixel.l();
        sums[1] += pixel.a();
        sums[2] += pixel.b();
      }
    }
    const auto mean = [&](u32 sum) { return (sum + count / 2) / count; };
    cells[i] = count ? cue_of(mean(sums[0]), mean(sums[1]), mean(sums[2])) : Cue{Cue::kMasked};
  }
};

FELZEN_HD int clamped(int place, int length) { return lesser(greater(place, 0), length - 1); }
FELZEN_HD Cue unmasked_or(Cue cue, Cue instead) { return {cue.masked() ? instead.bits : cue.bits}; }

struct FindGradients {
  PixelMap<Cue> from;
  u8* textures;
  Cue* with_energy;  ///< Null above the first level, where the energy is a mean of that level's.

  FELZEN_HD static u8 texture(int dx, int dy) {
    const int across = abs(dx);
    const int down = abs(dy);
    int orientation = 2 + int{(dx ^ dy) < 0};
    if (down >= 2 * across) orientation = 1;
    if (across >= 2 * down) orientation = 0;
    const int octave = int(bit_cast<u32>(float(across + down + 2)) >> 23) - 128;
    return u8(orientation + 4 * lesser(octave, 7));
  }

  template <bool kFirstLevel>
  FELZEN_HD void fill(int y, int begin, int end) const {
    const Cue* const above = from.row(greater(y - 1, 0));
    const Cue* const row = from.row(y);
    const Cue* const below = from.row(lesser(y + 1, from.height - 1));
    const std::size_t start = std::size_t(y) * from.width;
    const auto at = [&](int x, int left, int right) {
      const Cue own = row[x];
      const int dx = unmasked_or(row[right], own).l() - unmasked_or(row[left], own).l();
      const int dy = unmasked_or(below[x], own).l() - unmasked_or(above[x], own).l();
      textures[start + x] = texture(dx, dy);
      if (kFirstLevel)
        with_energy[start + x].bits = own.bits | u64(lesser(4 * (abs(dx) + abs(dy)), 1023)) << 48;
    };
    const int last = from.width - 1;
    const int inner_end = lesser(end, last);
    FELZEN_SIMD
    for (int x = greater(begin, 1); x < inner_end; ++x) at(x, x - 1, x + 1);
    if (begin == 0) at(0, 0, lesser(1, last));
    if (end > last && last > 0) at(last, last - 1, last);
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    with_energy ? fill<true>(y, begin, end) : fill<false>(y, begin, end);
  }
};

struct Halve {
  PixelMap<Cue> from;
  Cue* cells;
  int width;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    constexpr u64 kLanes = 0x0001000100010001;
    const Cue* rows[4];
    for (int j = 0; j < 4; ++j) rows[j] = from.row(clamped(2 * y - 1 + j, from.height));
    for (int x = begin; x < end; ++x) {
      int columns[4];
      for (int i = 0; i < 4; ++i) columns[i] = clamped(2 * x - 1 + i, from.width);
      const Cue own = unmasked_or(unmasked_or(rows[1][columns[1]], rows[1][columns[2]]),
                                  unmasked_or(rows[2][columns[1]], rows[2][columns[2]]));
      const auto along = [&](const Cue* row) {
        const auto at = [&](int i) { return unmasked_or(row[columns[i]], own).bits; };
        return at(0) + 3 * (at(1) + at(2)) + at(3);
      };
      const u64 sum = along(rows[0]) + 3 * (along(rows[1]) + along(rows[2])) + along(rows[3]);
      cells[std::size_t(y) * width + x].bits =
          own.masked() ? Cue::kMasked : (sum + 32 * kLanes) >> 6 & 1023 * kLanes;
    }
  }
};

}  // namespace

Cues CuePyramid::build(const PixelMap<Lab>& image) {
  const Executor::Stage stage(executor_, "cues");
  const double shrink = std::max(1., std::sqrt(image.pixels() / kFittedPixels));
  int width = int(std::ceil(image.width / shrink));
  int height = int(std::ceil(image.height / shrink));
  Cues cues{.x_factor = (u64(width) << 32) / image.width,
            .y_factor = (u64(height) << 32) / image.height,
            .pixels_per_cell = float(shrink * shrink)};
  const std::size_t cells = std::size_t(width) * height;
  const PixelMap<Cue> colours{colours_.reserve(cells), width, height};
  if (cells == image.pixels())
    for_each_vectorised(executor_, cells, Widen{image.data, colours_.data()});
  else
    for_each(executor_, cells,
             Reduce{image, cues.x_factor, cues.y_factor, colours_.data(), u32(width)},
             image.pixels() / cells);

  Cue* next = levels_.reserve(2 * cells + Cues::kLevels);
  u8* textures = textures_.reserve(2 * cells);
  for (int level = 0; level < Cues::kLevels; ++level) {
    cues.levels[level] = {next, width, height};
    cues.reach[level] = int(((1 << level) + 0.5) * shrink);
    if (level > 0)
      for_each_span(executor_, width, height, 1, Halve{cues.levels[level - 1], next, width});
    if (level < Cues::kTexturedLevels) {
      cues.textures[level] = textures;
      for_each_span_vectorised(executor_, width, height, 1,
                               level ? FindGradients{cues.levels[level], textures, nullptr}
                                     : FindGradients{colours, textures, next});
      textures += cues.levels[level].pixels();
    }
    next += cues.levels[level].pixels();
    width = divide_up(width, 2);
    height = divide_up(height, 2);
  }
  return cues;
}

}  // namespace felzen
