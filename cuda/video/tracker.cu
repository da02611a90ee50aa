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

// Segments count from 1 here, and 0 stands for the masked pixels.
FELZEN_HD u32 segment_of(i32 label, int start_label) {
  return label < 0 ? 0 : label - start_label + 1;
}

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

struct CountOverlaps {
  const u32* previous;
  const i32* labels;
  int width;
  int start_label;
  PairTable table;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const u32* const before = previous + std::size_t(y) * width;
    const i32* const now = labels + std::size_t(y) * width;
    for_each_run(
        begin, end, [=](int a, int b) { return (before[a] == before[b]) & (now[a] == now[b]); },
        [&](int start, int stop) {
          table.add(before[start], segment_of(now[start], start_label), stop - start);
        });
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
  LabelTarget frame;
  int width;
  u32* segments;
  const i32* ids;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    if (!fit) return;
    const Relabel local = *this;
    for (std::size_t i = std::size_t(y) * width + begin; begin < end; ++begin, ++i) {
      const u32 segment = segment_of(local.frame.labels[i], local.frame.start_label);
      local.segments[i] = segment;
      if (segment) local.frame.labels[i] = local.ids[segment - 1];
    }
  }
};

struct Remembered {
  explicit Remembered(const Executor& executor)
      : segments(executor.space()), ids(executor.space()), host_ids(executor.result_space()) {}

  int width = 0;
  int height = 0;
  u32 count = 0;
  Buffer<u32> segments;  ///< Of each pixel.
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

  void enqueue(Executor& executor, const LabelTarget& frame, int width, int height) {
    const u32 expected =
        executor.on_gpu() ? lesser(2 * segments_, u32(width) * height) : *frame.count;
    const Fit fit{frame.count, std::max({expected, last_.count, kLeastRoom}), status_.reserve(2)};
    const u32 places = fit.room + 1;
    executor.fill_bytes(status_.data(), 0, 2);
    executor.fill_bytes(predecessors_.reserve(std::bit_ceil(places)), 0xff, places);
    if (width == last_.width && height == last_.height) find_predecessors(executor, frame, fit);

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
    for_each_span(executor, width, height, 1,
                  Relabel{fit, frame, width, next_.segments.reserve(std::size_t(width) * height),
                          next_.ids.data()});
    next_.width = width;
    next_.height = height;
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

  void find_predecessors(Executor& executor, const LabelTarget& frame, Fit fit) {
    PairTable table{slots_.reserve(std::bit_ceil(table_slots_)), table_slots_, status_.data(),
                    executor.concurrent()};
    executor.fill_bytes(table.slots, 0, table.capacity);
    for_each_span(
        executor, last_.width, last_.height, 16,
        CountOverlaps{last_.segments.data(), frame.labels, last_.width, frame.start_label, table});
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

void Tracker::enqueue(Executor& executor, const LabelTarget& frame, int width, int height) {
  impl_->enqueue(executor, frame, width, height);
}

bool Tracker::commit() { return impl_->commit(); }

}  // namespace felzen
