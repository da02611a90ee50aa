#include "cuda/primitives/id_ranker.hpp"

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"

namespace felzen {
namespace {

constexpr int kGpuSpan = 16;

// Every id has a run whose first pixel differs from the one above it: its topmost.
struct ListIds {
  LabelMap map;
  PairTable table;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    for_each_run(
        begin, end, [=](int a, int b) { return row[a] == row[b]; },
        [&](int start, int /*stop*/) {
          if (row[start] >= 0 && (y == 0 || map.row(y - 1)[start] != row[start]))
            table.add(0, u32(row[start]), 1);
        });
  }
};

struct WriteRanks {
  LabelMap map;
  const i32* ids;
  u32 count;
  i32* ranks;

  FELZEN_HD i32 rank_of(i32 id) const {
    if (id < 0) return kMaskedLabel;
    return i32(last_starting_by(u32(id), count, [&](u32 i) { return u32(ids[i]); }));
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    i32* const out = ranks + std::size_t(y) * map.width;
    for_each_run(
        begin, end, [=](int a, int b) { return row[a] == row[b]; },
        [&](int start, int stop) {
          const i32 rank = rank_of(row[start]);
          for (int x = start; x < stop; ++x) out[x] = rank;
        });
  }
};

}  // namespace

IdRanker::IdRanker(Executor& executor)
    : executor_(executor),
      counter_(std::make_unique<PairCounter>(executor)),
      resident_ids_(executor.space()),
      ranks_(executor.space()) {}

IdRanker::~IdRanker() = default;

const i32* IdRanker::rank(const LabelMap& map) {
  const std::vector<PairSlot> found = counter_->count_sorted([&](PairTable table) {
    for_each_span(executor_, map.width, map.height, kGpuSpan, ListIds{map, table});
  });
  ids_.clear();
  for (const PairSlot& slot : found) ids_.push_back(i32(slot.second()));
  executor_.copy(resident_ids_.reserve(ids_.size()), ids_.data(), ids_.size());
  for_each_span(
      executor_, map.width, map.height, kGpuSpan,
      WriteRanks{map, resident_ids_.data(), u32(ids_.size()), ranks_.reserve(map.pixels())});
  return ranks_.data();
}

}  // namespace felzen
