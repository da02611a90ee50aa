// A breadth-first search from the kept pieces. In each round, the fragments that have been reached
// take the owner of the neighbour with the longest shared border.
#include "cuda/methods/slic/fragments.hpp"

#include "cuda/primitives/region_walks.cuh"

namespace felzen::slic {
namespace {

using State = FragmentAbsorber::State;
using Frontier = FragmentAbsorber::Frontier;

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
  State* states;
  u32* neighbours;
  u32* queue;
  Frontier* frontier;
  bool shared;

  FELZEN_HD u32 measure(std::size_t piece, Measure which) const {
    return measures[piece * kMeasures + which];
  }
  FELZEN_HD u64 rank(std::size_t piece) const { return ranked(measure(piece, kArea), u32(piece)); }
  FELZEN_HD u32 round_of(std::size_t piece) const { return atomic::load(&states[piece].round); }

  FELZEN_HD void reach(u32 fragment, u32 round) const {
    if (!shared)
      states[fragment].round = round;
    else if (atomic::compare_swap(&states[fragment].round, kNone, round) != kNone)
      return;
    queue[atomic::add(&frontier->next_end, 1u, shared)] = fragment;
  }
};

struct FindLargest : Pieces {
  FELZEN_HD void operator()(std::size_t piece) const {
    atomic::raise(largest + measure(piece, kCluster), rank(piece));
  }
};

struct Keep : Pieces {
  u32 largest_fragment;
  u32* room;

  FELZEN_HD void operator()(std::size_t piece) const {
    const u32 area = measure(piece, kArea);
    const bool kept = area > largest_fragment || largest[measure(piece, kCluster)] == rank(piece);
    room[piece] = kept ? 0 : 2 * area + 2;  // The longest outline of a connected piece.
  }
};

struct Start : Pieces {
  const u32* starts;

  FELZEN_HD void operator()(std::size_t piece) const {
    const u32 start = starts[piece];
    states[piece] = {starts[piece + 1] == start ? 0 : kNone, u32(piece), start, start};
  }
};

struct ListNeighbours : Pieces {
  FELZEN_HD void list(u32 piece, u32 neighbour, u32 length) const {
    const u32 round = round_of(piece);
    if (round == 0) return;
    if (round_of(neighbour) == 0 && round == kNone) reach(piece, 1);
    u32* const to = neighbours + atomic::add(&states[piece].end, length, shared);
    to[0] = neighbour;
    for (u32 i = 1; i < length; ++i) to[i] = neighbour;
  }

  FELZEN_HD void operator()(u32 a, u32 b, int length) const {
    list(a, b, length);
    list(b, a, length);
  }
};

// Shell's sort: a GPU thread has no std::sort, and most lists are short.
FELZEN_HD void sort(u32* items, u32 count) {
  for (u32 gap = count; gap > 1;) {
    gap = gap / 3 + 1;
    for (u32 i = gap; i < count; ++i) {
      const u32 item = items[i];
      u32 at = i;
      for (; at >= gap && items[at - gap] > item; at -= gap) items[at] = items[at - gap];
      items[at] = item;
    }
  }
}

struct Adopt : Pieces {
  u32 round;

  FELZEN_HD u32 owner_along_longest_border(u32* owned, u32 count) const {
    sort(owned, count);
    u64 best = 0;
    for_each_run(
        0, int(count), [=](int a, int b) { return owned[a] == owned[b]; },
        [&](int start, int stop) {
          best = greater(best, ranked(stop - start, states[owned[start]].owner));
        });
    return ~u32(best);
  }

  FELZEN_HD void operator()(std::size_t i) const {
    const std::size_t place = frontier->begin + i;
    if (place >= frontier->end) return;
    const u32 fragment = queue[place];
    u32* const list = neighbours + states[fragment].start;
    u32 owned = 0;
    for (u32 j = 0, count = states[fragment].end - states[fragment].start; j < count; ++j) {
      const u32 neighbour = list[j];
      const u32 its_round = round_of(neighbour);
      if (its_round == kNone) reach(neighbour, round + 1);
      list[owned] = neighbour;
      owned += its_round < round;
    }
    if (owned == 0) return;  // It was cut off, and stays.
    const u32 owner = states[list[0]].owner;
    bool disputed = false;
    for (u32 j = 1; j < owned; ++j) disputed |= states[list[j]].owner != owner;
    states[fragment].owner = disputed ? owner_along_longest_border(list, owned) : owner;
  }
};

struct Advance : Pieces {
  FELZEN_HD void operator()(std::size_t /*only*/) const {
    frontier->begin = frontier->end;
    frontier->end = frontier->next_end;
  }
};

// A mask can cut fragments off from all that is kept. Those larger than their neighbours stay.
struct KeepCutOff : Pieces {
  u32 round;

  FELZEN_HD void operator()(std::size_t piece) const {
    if (round_of(piece) != kNone) return;
    for (u32 i = states[piece].start; i < states[piece].end; ++i)
      if (rank(neighbours[i]) > rank(piece)) return;
    reach(u32(piece), round);
  }
};

struct WriteOwners : Pieces {
  i32* owners;

  FELZEN_HD void operator()(std::size_t piece) const { owners[piece] = i32(states[piece].owner); }
};

// One thread beats several that share the queue. The frontier is scattered over the image, so each
// load that a fragment needs is asked for some places ahead.
void adopt_on_cpu(Adopt adopt) {
  adopt.shared = false;
  const u32* const queue = adopt.queue + adopt.frontier->begin;
  const u32 count = adopt.frontier->end - adopt.frontier->begin;
  for (u32 i = 0; i < count; ++i) {
    const auto ahead = [&](u32 places) {
      return adopt.states + queue[lesser(i + places, count - 1)];
    };
    __builtin_prefetch(ahead(24));
    __builtin_prefetch(adopt.neighbours + ahead(16)->start);
    const State soon = *ahead(8);
    for (u32 side = 0; side < 4 && soon.start < soon.end; ++side)
      __builtin_prefetch(adopt.states + adopt.neighbours[lesser(soon.start + side, soon.end - 1)]);
    adopt(i);
  }
}

// Returns the number of the next round.
u32 spread(Executor& executor, const Pieces& pieces, u32 count, u32 round) {
  // A round that has nothing to do costs a GPU less than a wait does.
  const int rounds_per_wait = executor.on_gpu() ? 4 : 1;
  for_each(executor, 1, Advance{pieces});
  for (;;) {
    const Frontier frontier = executor.fetch(pieces.frontier);
    if (frontier.begin == frontier.end) return round;
    for (int i = 0; i < rounds_per_wait; ++i, ++round) {
      if (executor.on_gpu())
        for_each(executor, count - frontier.begin, Adopt{pieces, round});
      else
        adopt_on_cpu({pieces, round});
      for_each(executor, 1, Advance{pieces});
    }
  }
}

}  // namespace

FragmentAbsorber::FragmentAbsorber(Executor& executor)
    : executor_(executor),
      components_(executor),
      renumberer_(executor),
      scan_(executor),
      measures_(executor.space()),
      largest_(executor.space()),
      states_(executor.space()),
      starts_(executor.space()),
      neighbours_(executor.space()),
      queue_(executor.space()),
      frontier_(executor.space()) {}

void FragmentAbsorber::run(const LabelMap& clusters, u32 cluster_count, bool may_be_masked,
                           u32 largest_fragment, const LabelTarget& target) {
  const Executor::Stage stage(executor_, "connectivity");
  components_.find(clusters, 4, {target.labels, target.count});
  const LabelMap map{target.labels, clusters.width, clusters.height};
  const auto count = u32(executor_.fetch(target.count));
  Pieces pieces{
      .measures = tally_regions(executor_, map, count, kMeasures, measures_, MeasureRun{clusters}),
      .largest = largest_.reserve(cluster_count),
      .states = states_.reserve(count),
      .neighbours = nullptr,
      .queue = queue_.reserve(count),
      .frontier = frontier_.reserve(1),
      .shared = executor_.concurrent()};
  executor_.fill_bytes(pieces.largest, 0, cluster_count);
  u32* const starts = starts_.reserve(count + 1);
  executor_.fill_bytes(starts + count, 0, 1);
  executor_.fill_bytes(pieces.frontier, 0, 1);
  for_each(executor_, count, FindLargest{pieces});
  for_each(executor_, count, Keep{pieces, largest_fragment, starts});
  exclusive_scan(executor_, starts, count + 1, scan_.reserve(count + 1));
  for_each(executor_, count, Start{pieces, starts});
  pieces.neighbours = neighbours_.reserve(executor_.fetch(starts + count));
  for_each_border(executor_, map, ListNeighbours{pieces});

  const u32 round = spread(executor_, pieces, count, 1);
  if (may_be_masked) {
    for_each(executor_, count, KeepCutOff{pieces, round});
    spread(executor_, pieces, count, round);
  }
  auto* const owners = reinterpret_cast<i32*>(starts);  // The states have their own copies.
  for_each(executor_, count, WriteOwners{pieces, owners});
  renumberer_.number_groups(map, owners, count, target);
}

}  // namespace felzen::slic
