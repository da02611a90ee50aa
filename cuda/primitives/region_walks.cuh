// Walks over the runs and the borders of a label map, and integer sums per region.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/primitives/tally.cuh"
#include "cuda/runtime/for_each.cuh"

namespace felzen {

/// Calls `visit(start, stop)` for each longest run of places x at which `alike(start, x)` holds.
template <class Alike, class Visit>
FELZEN_HD void for_each_run(int begin, int end, Alike alike, Visit visit) {
  for (int x = begin; x < end;) {
    const int start = x;
    while (++x < end && alike(start, x)) {
    }
    visit(start, x);
  }
}

template <class Visit>
struct BorderWalk {
  LabelMap map;
  Visit visit;

  FELZEN_HD void report(i32 a, i32 b, int length) const {
    if (a >= 0 && b >= 0) visit(u32(a), u32(b), length);
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    const i32* const below = y + 1 < map.height ? row + map.width : row;
    for_each_run(
        begin, end, [=](int a, int b) { return (row[a] == row[b]) & (below[a] == below[b]); },
        [&](int start, int stop) {
          if (row[start] != below[start]) report(row[start], below[start], stop - start);
          if (stop < map.width && row[stop] != row[start]) report(row[start], row[stop], 1);
        });
  }
};

/// Calls `visit(a, b, length)` for each piece of border between two regions, from many threads.
/// `length` counts pairs of 4-neighbours.
template <class Visit>
void for_each_border(Executor& executor, const LabelMap& map, const Visit& visit) {
  for_each_span(executor, map.width, map.height, 8, BorderWalk<Visit>{map, visit});
}

template <class Visit>
struct CrossingWalk {
  LabelMap map;
  Visit visit;

  FELZEN_HD void report(i32 a, i32 b, Crossing at) const {
    if (a != b && a >= 0 && b >= 0)
      visit(u32(lesser(a, b)), u32(greater(a, b)), a < b ? at : at.reversed());
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    const i32* const below = map.row(lesser(y + 1, map.height - 1));
    for (int x = begin; x < end; ++x) {
      if (x + 1 < map.width) report(row[x], row[x + 1], {x, y, 1, 0});
      report(row[x], below[x], {x, y, 0, 1});
    }
  }
};

/// Calls `visit(a, b, crossing)` for each crossing from a region a to a higher b, from many
/// threads.
template <class Visit>
void for_each_crossing(Executor& executor, const LabelMap& map, const Visit& visit) {
  for_each_span(executor, map.width, map.height, 1, CrossingWalk<Visit>{map, visit});
}

template <class T, class Count>
struct RunWalk {
  LabelMap map;
  Tally<T> tally;
  u32 bins;
  Count count;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    for_each_run(
        begin, end, [=](int a, int b) { return row[a] == row[b]; },
        [&](int start, int stop) {
          if (row[start] >= 0) count(y, start, stop, tally.from(std::size_t(row[start]) * bins));
        });
  }
};

/// Histograms or other sums, `bins` per region, left in `buffer`. `count(y, begin, end, tally)`
/// adds a run of one region's pixels to that region's bins.
template <class T, class Count>
T* tally_regions(Executor& executor, const LabelMap& map, u32 regions, u32 bins, Buffer<T>& buffer,
                 const Count& count) {
  const auto tally = Tally<T>::cleared(executor, buffer, std::size_t{regions} * bins);
  for_each_span(executor, map.width, map.height, 16, RunWalk<T, Count>{map, tally, bins, count});
  return tally.sums;
}

/// With one bin, makes `tally_regions` measure areas.
struct CountArea {
  FELZEN_HD void operator()(int /*y*/, int begin, int end, Tally<u32> tally) const {
    tally.add(0, end - begin);
  }
};

}  // namespace felzen
