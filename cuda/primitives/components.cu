#include "cuda/primitives/components.hpp"

#include "cuda/primitives/ordered_sets.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

// Two maps read as one, whose classes are pairs.
struct PairedMap : LabelMap {
  const i32* other;

  struct Row {
    const i32* first;
    const i32* second;

    FELZEN_HD i64 operator[](int x) const { return i64(u64(first[x]) << 32 | u32(second[x])); }
  };

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  FELZEN_HD Row row(int y) const {
    const std::size_t start = std::size_t(y) * width;
    return {labels + start, other + start};
  }
};

template <class Map>
struct StartRuns {
  Map map;
  i32* parents;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const auto row = map.row(y);
    i32 parent = 0;
    for (int x = begin; x < end; ++x) {
      const i32 pixel = y * map.width + x;
      if (x == 0 || row[x] != row[x - 1])
        parent = pixel;
      else if (x == begin)
        parent = pixel - 1;
      parents[pixel] = row[x] < 0 ? kMaskedLabel : parent;
    }
  }
};

template <class Map>
struct JoinUpwards {
  Map map;
  OrderedSets<true> sets;
  bool diagonal;

  FELZEN_HD void operator()(int y, int x, int /*end*/) const {
    const auto own = map.row(y)[x];
    if (y == 0 || own < 0) return;
    const auto above = map.row(y - 1);
    const i32 pixel = y * map.width + x;
    const bool above_left = x > 0 && above[x - 1] == own;
    if (above[x] == own) {
      // Otherwise the pixel to the left joins the same two runs.
      if (!above_left || map.row(y)[x - 1] != own) sets.join(pixel, pixel - map.width);
    } else if (diagonal) {
      if (above_left) sets.join(pixel, pixel - map.width - 1);
      if (x + 1 < map.width && above[x + 1] == own) sets.join(pixel, pixel - map.width + 1);
    }
  }
};

struct WriteRoots {
  OrderedSets<true> sets;
  i32* roots;

  FELZEN_HD void operator()(std::size_t i) const {
    roots[i] = atomic::load(sets.parents + i) < 0 ? kMaskedLabel : sets.find(i32(i));
  }
};

struct PaintRuns {
  const u32* row_starts;
  const int* ends;
  const i32* run_labels;
  i32* labels;
  int width;

  FELZEN_HD void operator()(std::size_t y) const {
    i32* const row = labels + y * width;
    int x = 0;
    for (u32 run = row_starts[y]; run < row_starts[y + 1]; ++run) {
      const i32 label = run_labels[run];
      for (const int end = ends[run]; x < end; ++x) row[x] = label;
    }
  }
};

}  // namespace

ComponentFinder::ComponentFinder(Executor& executor)
    : executor_(executor), renumberer_(executor), parents_(executor.space()) {}

void ComponentFinder::find(const LabelMap& map, int connectivity, const LabelTarget& target) {
  if (executor_.on_gpu())
    find_by_pixels(map, connectivity == 8, target);
  else
    find_by_runs(map, connectivity == 8, target);
}

void ComponentFinder::intersect(const LabelMap& map, const i32* other, int connectivity,
                                const LabelTarget& target) {
  if (executor_.on_gpu())
    find_by_pixels(PairedMap{map, other}, connectivity == 8, target);
  else
    find_by_runs(PairedMap{map, other}, connectivity == 8, target);
}

template <class Map>
void ComponentFinder::find_by_pixels(const Map& map, bool diagonal, const LabelTarget& target) {
  const OrderedSets<true> sets{parents_.reserve(map.pixels())};
  for_each_span(executor_, map.width, map.height, 8, StartRuns<Map>{map, sets.parents});
  for_each_span(executor_, map.width, map.height, 1, JoinUpwards<Map>{map, sets, diagonal});
  for_each(executor_, map.pixels(), WriteRoots{sets, target.labels});
  renumberer_.number(target.labels, map.pixels(), map.pixels(), target);
}

// The same sets, of runs in place of pixels: a CPU then works only where labels change.
template <class Map>
void ComponentFinder::find_by_runs(const Map& map, bool diagonal, const LabelTarget& target) {
  const int width = map.width;
  const OrderedSets<false> sets{parents_.reserve(map.pixels())};
  int* const ends = run_ends_.reserve(map.pixels());
  u32* const row_starts = row_starts_.reserve(map.height + std::size_t{1});
  u32 runs = 0;
  for (int y = 0; y < map.height; ++y) {
    const auto row = map.row(y);
    const u32 first = row_starts[y] = runs;
    for (int x = 1; x < width; ++x) {
      ends[runs] = x;
      runs += row[x] != row[x - 1];
    }
    ends[runs++] = width;
    for (u32 run = first; run < runs; ++run)
      sets.parents[run] = row[ends[run] - 1] < 0 ? kMaskedLabel : i32(run);
    if (y == 0) continue;
    const auto above = map.row(y - 1);
    const auto join_if_alike = [&](u32 upper, u32 lower) {
      const auto own = row[ends[lower] - 1];
      if (own >= 0 && own == above[ends[upper] - 1]) sets.join(i32(upper), i32(lower));
    };
    for (u32 upper = row_starts[y - 1], lower = first; lower < runs;) {
      join_if_alike(upper, lower);
      const int upper_end = ends[upper];
      const int lower_end = ends[lower];
      if (diagonal && upper_end == lower_end && lower_end < width) {
        join_if_alike(upper + 1, lower);
        join_if_alike(upper, lower + 1);
      }
      upper += upper_end <= lower_end;
      lower += lower_end <= upper_end;
    }
  }
  row_starts[map.height] = runs;

  i32* const labels = sets.parents;  // A parent has its label by the time its child asks.
  i32 next = target.start_label;
  for (u32 run = 0; run < runs; ++run)
    if (const i32 parent = labels[run]; parent >= 0)
      labels[run] = u32(parent) == run ? next++ : labels[parent];
  *target.count = next - target.start_label;
  for_each(executor_, map.height, PaintRuns{row_starts, ends, labels, target.labels, width}, width);
}

}  // namespace felzen
