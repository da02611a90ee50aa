#include "cuda/stages/adjacency.hpp"

#include <algorithm>

#include "cuda/stages/pair_counter.cuh"

namespace felzen {
namespace {

struct CountBorders {
  const i32* labels;
  int width;
  int height;
  PairTable table;

  FELZEN_HD void add(i32 a, i32 b, int length) const {
    if (a >= 0 && b >= 0) table.add(lesser(a, b), greater(a, b), length);
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = labels + std::size_t(y) * width;
    const i32* const below = y + 1 < height ? row + width : row;
    for (int x = begin; x < end;) {
      const int start = x;
      while (++x < end && (row[x] == row[start]) & (below[x] == below[start])) {
      }
      if (row[start] != below[start]) add(row[start], below[start], x - start);
      if (x < width && row[x] != row[start]) add(row[start], row[x], 1);
    }
  }
};

}  // namespace

AdjacencyFinder::AdjacencyFinder(Executor& executor)
    : executor_(executor), counter_(std::make_unique<PairCounter>(executor)) {}

AdjacencyFinder::~AdjacencyFinder() = default;

std::vector<Adjacency> AdjacencyFinder::find(const i32* labels, int width, int height) {
  const std::span<const PairSlot> resident = counter_->count([&](PairTable table) {
    for_each_span(executor_, width, height, 8, CountBorders{labels, width, height, table});
  });
  std::vector<PairSlot> pairs = executor_.fetch(resident.data(), resident.size());
  std::sort(pairs.begin(), pairs.end(),
            [](const PairSlot& a, const PairSlot& b) { return a.key_plus_one < b.key_plus_one; });
  std::vector<Adjacency> result;
  result.reserve(pairs.size());
  for (const PairSlot& pair : pairs)
    result.push_back({i32(pair.first()), i32(pair.second()), std::int64_t(pair.count)});
  return result;
}

}  // namespace felzen
