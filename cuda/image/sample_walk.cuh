// Visits the unmasked samples of a span of pixels in raster order.
#pragma once

#include "cuda/core/source.hpp"

namespace felzen {

template <class T>
FELZEN_HD bool is_one_run(const Source& source) {
  return !source.may_be_masked() &&
         source.strides.pixel == source.colours * std::ptrdiff_t{sizeof(T)} &&
         (source.colours == 1 || source.strides.channel == std::ptrdiff_t{sizeof(T)}) &&
         source.strides.row == source.strides.pixel * source.width;
}

/// Calls `visit(sample, pixel)`, with any layout.
template <class T, class Visit>
FELZEN_HD void walk_pixels(const Source& source, u32 begin, u32 end, Visit visit) {
  int x = int(begin % source.width);
  int y = int(begin / source.width);
  for (u32 pixel = begin; pixel < end; ++pixel) {
    if (!source.masked<T>(x, y))
      for (int c = 0; c < source.colours; ++c) visit(*source.address<T>(x, y, c), pixel);
    if (++x == source.width) {
      x = 0;
      ++y;
    }
  }
}

/// Calls `visit(samples, count)` on runs, which the CPU takes in vectors. Most images are packed
/// and in order, and so one run. The samples of others are gathered.
template <class T, class Visit>
FELZEN_HD void walk_runs(const Source& source, u32 begin, u32 end, Visit visit) {
  if (is_one_run<T>(source)) {
    visit(source.address<T>(0, 0, 0) + std::size_t{begin} * source.colours,
          (end - begin) * source.colours);
    return;
  }
  constexpr u32 kGathered = 128;
  T gathered[kGathered];
  u32 count = 0;
  walk_pixels<T>(source, begin, end, [&](T sample, u32 /*pixel*/) {
    gathered[count++] = sample;
    if (count < kGathered) return;
    visit(gathered, kGathered);
    count = 0;
  });
  visit(gathered, count);
}

}  // namespace felzen
