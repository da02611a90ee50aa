#include "host/methods/slic/fragments.hpp"

#include "cuda/stages/pair_counter.cuh"
#include "cuda/stages/region_walks.cuh"

namespace felzen::slic {
namespace {

constexpr i32 kNoOwner = -1;
enum Measure { kArea, kCluster, kMeasures };

// Orders by `amount`, and on ties puts the earlier piece first.
FELZEN_HD u64 ranked(u64 amount, u32 piece) { return amount << 32 | ~piece; }

struct MeasureRun {
  LabelMap clusters;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    tally.add(kArea, end - begin);
    atomic::store(tally.sums + kCluster, u32(clusters.row(y)[begin]));
  }
};

struct Pieces {
  const u32* measures;
  u64* largest;  ///< The rank of each cluster's largest piece.
  u64* offers;   ///< The best that each piece got in this round, or 0.
  i32* owners;   ///< The kept piece that each belongs to.

  FELZEN_HD u32 measure(std::size_t piece, Measure which) const {
    return measures[piece * kMeasures + which];
  }
  FELZEN_HD u64 rank(std::size_t piece) const { return ranked(measure(piece, kArea), u32(piece)); }
};

struct FindLargest : Pieces {
  FELZEN_HD void operator()(std::size_t piece) const {
    atomic::raise(largest + measure(piece, kCluster), rank(piece));
  }
};

struct Keep : Pieces {
  u32 largest_fragment;

  FELZEN_HD void operator()(std::size_t piece) const {
    const bool kept = measure(piece, kArea) > largest_fragment ||
                      largest[measure(piece, kCluster)] == rank(piece);
    owners[piece] = kept ? i32(piece) : kNoOwner;
    offers[piece] = 0;
  }
};

struct CountFragmentBorder {
  const i32* owners;
  PairTable table;

  FELZEN_HD void operator()(u32 a, u32 b, int length) const {
    if (owners[a] == kNoOwner || owners[b] == kNoOwner)
      table.add(lesser(a, b), greater(a, b), length);
  }
};

// A piece that has an owner offers it across each border, the longest winning.
struct Offer : Pieces {
  const PairSlot* borders;

  FELZEN_HD void operator()(std::size_t i) const {
    const PairSlot border = borders[i];
    const i32 first = owners[border.first()];
    const i32 second = owners[border.second()];
    if ((first == kNoOwner) == (second == kNoOwner)) return;
    atomic::raise(offers + (first == kNoOwner ? border.first() : border.second()),
                  ranked(border.count, u32(greater(first, second))));
  }
};

struct Adopt : Pieces {
  FragmentAbsorber::Progress* progress;

  FELZEN_HD void operator()(std::size_t piece) const {
    if (owners[piece] != kNoOwner) return;
    if (offers[piece]) owners[piece] = i32(~u32(offers[piece]));
    atomic::store(offers[piece] ? &progress->adopted : &progress->waiting, 1u);
  }
};

// A mask can cut fragments off from all that is kept. Those larger than their neighbours stay.
struct MarkSmaller : Pieces {
  const PairSlot* borders;

  FELZEN_HD void operator()(std::size_t i) const {
    const u32 a = borders[i].first();
    const u32 b = borders[i].second();
    atomic::store(offers + (rank(a) < rank(b) ? a : b), u64{1});
  }
};

struct KeepUnmarked : Pieces {
  FELZEN_HD void operator()(std::size_t piece) const {
    if (owners[piece] == kNoOwner && !offers[piece]) owners[piece] = i32(piece);
    offers[piece] = 0;
  }
};

}  // namespace

FragmentAbsorber::FragmentAbsorber(Executor& executor)
    : executor_(executor),
      components_(executor),
      renumberer_(executor),
      borders_(std::make_unique<PairCounter>(executor)),
      measures_(executor.space()),
      largest_(executor.space()),
      offers_(executor.space()),
      owners_(executor.space()),
      progress_(executor.space()) {}

FragmentAbsorber::~FragmentAbsorber() = default;

void FragmentAbsorber::run(const LabelMap& clusters, u32 cluster_count, u32 largest_fragment,
                           const LabelTarget& target) {
  const Executor::Stage stage(executor_, "connectivity");
  components_.find(clusters, 4, {target.labels, target.count});
  const LabelMap map{target.labels, clusters.width, clusters.height};
  const auto count = u32(executor_.fetch(target.count));
  const Pieces pieces{
      tally_regions(executor_, map, count, kMeasures, measures_, MeasureRun{clusters}),
      largest_.reserve(cluster_count), offers_.reserve(count), owners_.reserve(count)};
  executor_.fill_bytes(pieces.largest, 0, cluster_count);
  for_each(executor_, count, FindLargest{pieces});
  for_each(executor_, count, Keep{pieces, largest_fragment});
  const std::span<const PairSlot> borders = borders_->count([&](PairTable table) {
    for_each_border(executor_, map, CountFragmentBorder{pieces.owners, table});
  });

  // A round that has nothing to do costs a GPU less than a wait does.
  const int rounds_per_wait = executor_.on_gpu() ? 3 : 1;
  for (Progress progress{1, 1}; progress.waiting;) {
    if (!progress.adopted) {
      for_each(executor_, borders.size(), MarkSmaller{pieces, borders.data()});
      for_each(executor_, count, KeepUnmarked{pieces});
    }
    for (int round = 0; round < rounds_per_wait; ++round) {
      executor_.fill_bytes(progress_.reserve(1), 0, 1);
      for_each(executor_, borders.size(), Offer{pieces, borders.data()});
      for_each(executor_, count, Adopt{pieces, progress_.data()});
    }
    progress = executor_.fetch(progress_.data());
  }
  renumberer_.number_groups(map, pieces.owners, count, target);
}

}  // namespace felzen::slic
