// Walks over the runs and the borders of a label map, and integer sums per region.
#pragma once

#include "cuda/executor/for_each.cuh"
#include "cuda/portable/atomics.hpp"
#include "cuda/stages/label_map.hpp"

namespace felzen {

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
    for (int x = begin; x < end;) {
      const int start = x;
      while (++x < end && (row[x] == row[start]) & (below[x] == below[start])) {
      }
      if (row[start] != below[start]) report(row[start], below[start], x - start);
      if (x < map.width && row[x] != row[start]) report(row[start], row[x], 1);
    }
  }
};

/// Calls `visit(a, b, length)` for each piece of border between two regions, from many threads.
/// `length` counts pairs of 4-neighbours.
template <class Visit>
void for_each_border(Executor& executor, const LabelMap& map, const Visit& visit) {
  for_each_span(executor, map.width, map.height, 8, BorderWalk<Visit>{map, visit});
}

/// Integer sums that the threads of an executor add to.
template <class T>
struct Tally {
  T* sums;
  bool shared;  ///< A lone thread is spared the atomics.

  /// `count` sums, all zero.
  static Tally cleared(Executor& executor, Buffer<T>& buffer, std::size_t count) {
    executor.fill_bytes(buffer.reserve(count), 0, count);
    return {buffer.data(), executor.on_gpu() || executor.pool().threads() > 1};
  }

  FELZEN_HD void add(std::size_t bin, T amount) const {
    if (shared)
      atomic::add(sums + bin, amount);
    else
      sums[bin] += amount;
  }
};

template <class T, class Count>
struct RunWalk {
  LabelMap map;
  Tally<T> tally;
  u32 bins;
  Count count;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    for (int x = begin; x < end;) {
      const int start = x;
      while (++x < end && row[x] == row[start]) {
      }
      if (row[start] >= 0)
        count(y, start, x, Tally<T>{tally.sums + std::size_t(row[start]) * bins, tally.shared});
    }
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
