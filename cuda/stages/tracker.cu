#include "cuda/stages/tracker.hpp"

#include <algorithm>
#include <limits>

#include "cuda/stages/pair_counter.cuh"
#include "cuda/stages/region_walks.cuh"

namespace felzen {
namespace {

// Segments count from 1 here, and 0 stands for the masked pixels.
FELZEN_HD u32 segment_of(i32 label, int start_label) {
  return label < 0 ? 0 : label - start_label + 1;
}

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
  const PairSlot* overlaps;
  u64* old_area;
  u64* new_area;
  u64* best_for_old;
  u64* best_for_new;
  u32* predecessors;

  FELZEN_HD void operator()(std::size_t i) const {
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

struct Relabel {
  i32* labels;
  u32* previous;
  const i32* ids;
  int start_label;

  FELZEN_HD void operator()(std::size_t i) const {
    previous[i] = segment_of(labels[i], start_label);
    if (previous[i]) labels[i] = ids[previous[i] - 1];
  }
};

}  // namespace

Tracker::Tracker(Executor& executor, i32 first_id)
    : executor_(executor),
      counter_(std::make_unique<PairCounter>(executor)),
      previous_(executor.space()),
      scores_(executor.space()),
      predecessors_(executor.space()),
      resident_ids_(executor.space()),
      next_id_(first_id) {}

Tracker::~Tracker() = default;

std::vector<u32> Tracker::find_predecessors(const i32* labels, int segments, int start_label) {
  const std::span<const PairSlot> overlaps = counter_->count([&](PairTable table) {
    for_each_span(executor_, width_, height_, 16,
                  CountOverlaps{previous_.data(), labels, width_, start_label, table});
  });
  const std::size_t places = std::max<std::size_t>(ids_.size(), segments) + 1;
  u64* const scores = scores_.reserve(std::bit_ceil(4 * places));
  executor_.fill_bytes(scores, 0, 4 * places);
  executor_.fill_bytes(predecessors_.reserve(std::bit_ceil(places)), 0xff, places);
  using Step = Match::Step;
  for (const Step step : {Step::measure, Step::claim, Step::contest, Step::inherit})
    for_each(executor_, overlaps.size(),
             Match{step, overlaps.data(), scores, scores + places, scores + 2 * places,
                   scores + 3 * places, predecessors_.data()});
  return executor_.fetch(predecessors_.data(), segments);
}

void Tracker::assign_ids(const std::vector<u32>& predecessors) {
  const std::vector<i32> old_ids = std::move(ids_);
  std::vector<i32> in_use;
  const auto fresh_id = [&] {
    for (;;) {
      if (next_id_ == std::numeric_limits<i32>::max()) {
        next_id_ = 1;
        wrapped_ = true;
      }
      // After a wrap, a segment that has lasted may still hold the id.
      if (wrapped_ && in_use.size() != old_ids.size()) {
        in_use = old_ids;
        std::ranges::sort(in_use);
      }
      if (!std::ranges::binary_search(in_use, next_id_++)) return next_id_ - 1;
    }
  };
  ids_.clear();
  for (const u32 predecessor : predecessors)
    ids_.push_back(predecessor == kNone ? fresh_id() : old_ids[predecessor]);
}

// NOLINTNEXTLINE(readability-non-const-parameter): `Relabel` writes the labels.
void Tracker::follow(i32* labels, int width, int height, int segments, int start_label) {
  const bool comparable = width == width_ && height == height_;
  assign_ids(comparable ? find_predecessors(labels, segments, start_label)
                        : std::vector<u32>(segments, kNone));
  const std::size_t pixels = std::size_t(width) * height;
  width_ = 0;  // Until `previous_` matches the new ids.
  executor_.copy(resident_ids_.reserve(std::bit_ceil(ids_.size())), ids_.data(), ids_.size());
  for_each(executor_, pixels,
           Relabel{labels, previous_.reserve(pixels), resident_ids_.data(), start_label});
  executor_.wait();
  width_ = width;
  height_ = height;
}

}  // namespace felzen
