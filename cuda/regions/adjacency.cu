#include "cuda/regions/adjacency.hpp"

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"

namespace felzen {
namespace {

struct CountBorder {
  PairTable table;

  FELZEN_HD void operator()(u32 a, u32 b, int length) const {
    table.add(lesser(a, b), greater(a, b), length);
  }
};

}  // namespace

AdjacencyFinder::AdjacencyFinder(Executor& executor)
    : executor_(executor), counter_(std::make_unique<PairCounter>(executor)) {}

AdjacencyFinder::~AdjacencyFinder() = default;

std::vector<Adjacency> AdjacencyFinder::find(const i32* labels, int width, int height) {
  const std::vector<PairSlot> pairs = counter_->count_sorted([&](PairTable table) {
    for_each_border(executor_, {labels, width, height}, CountBorder{table});
  });
  std::vector<Adjacency> result;
  result.reserve(pairs.size());
  for (const PairSlot& pair : pairs)
    result.push_back({i32(pair.first()), i32(pair.second()), std::int64_t(pair.count)});
  return result;
}

}  // namespace felzen
