#include "cuda/methods/volume/faces.hpp"

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"

namespace felzen::volume {
namespace {

struct CountFaces {
  LabelMap slices;
  int height;
  PairTable table;

  FELZEN_HD void add(i32 a, i32 b, int faces) const {
    if (a != b && a >= 0 && b >= 0) table.add(lesser(a, b), greater(a, b), faces);
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = slices.row(y);
    const i32* const below = slices.row((y + 1) % height ? y + 1 : y);
    const i32* const behind = slices.row(y + height < slices.height ? y + height : y);
    for_each_run(
        begin, end,
        [=](int a, int b) {
          return (row[a] == row[b]) & (below[a] == below[b]) & (behind[a] == behind[b]);
        },
        [&](int start, int stop) {
          add(row[start], below[start], stop - start);
          add(row[start], behind[start], stop - start);
          if (stop < slices.width) add(row[start], row[stop], 1);
        });
  }
};

}  // namespace

std::vector<Adjacency> shared_faces(Executor& executor, const LabelMap& slices, int depth) {
  std::vector<Adjacency> pairs;
  for (const PairSlot& slot : PairCounter(executor).count_sorted([&](PairTable table) {
         for_each_span(executor, slices.width, slices.height, 8,
                       CountFaces{slices, slices.height / depth, table});
       }))
    pairs.push_back({i32(slot.first()), i32(slot.second()), i64(slot.count)});
  return pairs;
}

}  // namespace felzen::volume
