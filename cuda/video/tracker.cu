#include "cuda/video/tracker.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"
#include "cuda/primitives/scan.hpp"
#include "cuda/video/id_supply.hpp"

namespace felzen {
namespace {

/// Whether the frame fits its tables. If not, the steps leave everything as it is.
struct Fit {
  const i32* segments;
  u32 room;
  const PairTable::Status* overlaps;

  FELZEN_HD explicit operator bool() const {
    return u32(*segments) <= room && !overlaps->overflowed;
  }
};

/// What the host learns of a frame.
struct Outcome {
  bool fits;
  u32 segments;
  u32 fresh_ids;
  PairTable::Status overlaps;
};

// Segments count from 1 in the table, where 0 stands for none.
struct CountOverlaps {
  const i32* carried;
  const i32* segments;
  int width;
  PairTable table;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const before = carried + std::size_t(y) * width;
    const i32* const now = segments + std::size_t(y) * width;
    for_each_run(
        begin, end, [=](int a, int b) { return (before[a] == before[b]) & (now[a] == now[b]); },
        [&](int start, int stop) { table.add(before[start] + 1, now[start] + 1, stop - start); });
  }
};

// Runs once per step over all overlapping pairs.
struct Match {
  enum class Step { measure, claim, contest, inherit };
  Step step;
  Fit fit;
  const PairSlot* overlaps;
  u64* old_area;
  u64* new_area;
  u64* best_for_old;
  u64* best_for_new;
  u32* predecessors;

  FELZEN_HD void operator()(std::size_t i) const {
    if (i >= fit.overlaps->pairs || !fit) return;
    const PairSlot overlap = overlaps[i];
    const u32 before = overlap.first();
    const u32 now = overlap.second();
    if (step == Step::measure) {
      atomic::add(old_area + before, overlap.count);
      atomic::add(new_area + now, overlap.count);
      return;
    }
    if (before == 0 || now == 0) return;
    const float share =
        float(overlap.count) / float(old_area[before] + new_area[now] - overlap.count);
    const u64 score = u64{bit_cast<u32>(share)} << 32;  // The lower segment wins a tie.
    if (step == Step::claim) {
      atomic::raise(best_for_new + now, score | ~before);
    } else if (step == Step::contest) {
      if (best_for_new[now] == (score | ~before))
        atomic::raise(best_for_old + before, score | ~now);
    } else if (best_for_old[before] == (score | ~now)) {
      predecessors[now - 1] = before - 1;
    }
  }
};

struct FlagNewSegments {
  Fit fit;
  const u32* predecessors;
  u32* flags;

  FELZEN_HD void operator()(std::size_t i) const {
    flags[i] = i < u32(*fit.segments) && predecessors[i] == kNone;
  }
};

struct AssignIds {
  Fit fit;
  const u32* predecessors;
  const u32* new_before;
  const i32* old_ids;
  const i32* fresh_ids;
  i32* ids;
  i32* host_ids;
  Outcome* outcome;

  FELZEN_HD void operator()(std::size_t i) const {
    const auto segments = u32(*fit.segments);
    if (i == 0) *outcome = {bool(fit), segments, new_before[fit.room], *fit.overlaps};
    if (i >= segments || !fit) return;
    const u32 predecessor = predecessors[i];
    ids[i] = host_ids[i] = predecessor == kNone ? fresh_ids[new_before[i]] : old_ids[predecessor];
  }
};

struct Relabel {
  Fit fit;
  LabelMap segments;
  const i32* ids;
  i32* out;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const from = segments.row(y);
    const i32* const table = ids;
    i32* const to = out + std::size_t(y) * segments.width;
    const bool fits = bool(fit);
    for (int x = begin; x < end; ++x) to[x] = from[x] < 0 || !fits ? kMaskedLabel : table[from[x]];
  }
};

struct Remembered {
  explicit Remembered(const Executor& executor)
      : ids(executor.space()), host_ids(executor.result_space()) {}

  u32 count = 0;
  Buffer<i32> ids;
  Buffer<i32> host_ids;
};

}  // namespace

class Tracker::Impl {
 public:
  Impl(const Executor& like, i32 first_id)
      : space_(like.space()),
        supply_(first_id),
        last_(like),
        next_(like),
        outcome_(like.result_space()) {}

  void enqueue(Executor& executor, const Segments& frame, const i32* carried, i32* ids) {
    const u32 expected =
        executor.on_gpu() ? lesser(2 * segments_, frame.map.pixels()) : *frame.count;
    const Fit fit{frame.count, std::max({expected, last_.count, kLeastRoom}), status_.reserve(2)};
    const u32 places = fit.room + 1;
    executor.fill_bytes(status_.data(), 0, 2);
    executor.fill_bytes(predecessors_.reserve(std::bit_ceil(places)), 0xff, places);
    find_predecessors(executor, frame.map, carried, fit);

    u32* const new_before = new_before_.reserve(std::bit_ceil(places));
    for_each(executor, places, FlagNewSegments{fit, predecessors_.data(), new_before});
    const std::size_t scratch = scan_scratch_bytes(executor, places);
    exclusive_scan(executor, new_before, places, {scan_scratch_.reserve(scratch), scratch});
    const i32* const fresh =
        executor.send(fresh_ids_, supply_.peek(fit.room, {last_.host_ids.data(), last_.count}));
    for_each(executor, places,
             AssignIds{fit, predecessors_.data(), new_before, last_.ids.data(), fresh,
                       next_.ids.reserve(std::bit_ceil(places)),
                       next_.host_ids.reserve(std::bit_ceil(places)), outcome_.reserve(1)});
    for_each_span(executor, frame.map.width, frame.map.height, 1,
                  Relabel{fit, frame.map, next_.ids.data(), ids});
  }

  bool commit() {
    const Outcome outcome = outcome_[0];
    segments_ = outcome.segments;
    const u64 pairs = std::max(outcome.overlaps.pairs, 2 * u64{outcome.segments});
    table_slots_ = std::clamp<u64>(outcome.overlaps.overflowed ? 8 * table_slots_ : 4 * pairs,
                                   4 * u64{kLeastRoom}, kNone);
    if (!outcome.fits) return false;
    supply_.take(outcome.fresh_ids);
    next_.count = outcome.segments;
    std::swap(last_, next_);
    return true;
  }

 private:
  static constexpr u32 kLeastRoom = 256;

  void find_predecessors(Executor& executor, const LabelMap& map, const i32* carried, Fit fit) {
    PairTable table{slots_.reserve(std::bit_ceil(table_slots_)), table_slots_, status_.data(),
                    executor.concurrent()};
    executor.fill_bytes(table.slots, 0, table.capacity);
    for_each_span(executor, map.width, map.height, 16,
                  CountOverlaps{carried, map.labels, map.width, table});
    ++table.status;  // Listing counts the pairs again.
    PairSlot* const overlaps = overlaps_.reserve(std::bit_ceil(table_slots_));
    for_each(executor, table.capacity, PairCounter::ListUsed{table, overlaps});

    const std::size_t places = fit.room + 1;
    u64* const scores = scores_.reserve(std::bit_ceil(4 * places));
    executor.fill_bytes(scores, 0, 4 * places);
    using Step = Match::Step;
    for (const Step step : {Step::measure, Step::claim, Step::contest, Step::inherit})
      for_each(executor, executor.on_gpu() ? table.capacity : fit.overlaps->pairs,
               Match{step, fit, overlaps, scores, scores + places, scores + 2 * places,
                     scores + 3 * places, predecessors_.data()});
  }

  Space space_;
  IdSupply supply_;
  Remembered last_;
  Remembered next_;
  u32 segments_ = 8192;
  u64 table_slots_ = 65536;
  Buffer<Outcome> outcome_;
  Buffer<PairTable::Status> status_{space_};
  Buffer<PairSlot> slots_{space_};
  Buffer<PairSlot> overlaps_{space_};
  Buffer<u64> scores_{space_};
  Buffer<u32> predecessors_{space_};
  Buffer<u32> new_before_{space_};
  Buffer<i32> fresh_ids_{space_};
  Buffer<u8> scan_scratch_{space_};
};

Tracker::Tracker(const Executor& like, i32 first_id)
    : impl_(std::make_unique<Impl>(like, first_id)) {}
Tracker::~Tracker() = default;

void Tracker::enqueue(Executor& executor, const Segments& frame, const i32* carried, i32* ids) {
  impl_->enqueue(executor, frame, carried, ids);
}

bool Tracker::commit() { return impl_->commit(); }

}  // namespace felzen
