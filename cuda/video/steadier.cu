#include "cuda/video/steadier.hpp"

#include <bit>
#include <utility>

#include "cuda/primitives/ordered_sets.hpp"
#include "cuda/video/vote.cuh"

namespace felzen {
namespace {

/// A set of pieces, kept at its first piece.
struct Group {
  u64 area;
  u64 neighbour;  ///< The piece to join while too small: its seam's length, above ~index.
  u64 doubt;      ///< That of the largest piece, below that piece's area.
};

/// Makes segments of labelled pieces. The steps run in the order of this file.
struct Assembly {
  vote::Ballot ballot;
  OrderedSets<true> sets;
  Group* groups;
  u32* first_of_label;  ///< Null if segments must be connected.
  u32* numbers;
};

struct StartSets : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    sets.parents[i] = i32(i);
    if (first_of_label && ballot.graph.has_piece(i))
      atomic::lower(first_of_label + ballot.verdicts[i].label, u32(i));
  }
};

struct JoinByLabel : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    if (ballot.graph.has_piece(i)) sets.parents[i] = i32(first_of_label[ballot.verdicts[i].label]);
  }
};

struct JoinAlongSeams : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    if (!ballot.graph.has_seam(i)) return;
    const Seam seam = ballot.graph.seam(i);
    if (ballot.verdicts[seam.a].label == ballot.verdicts[seam.b].label)
      sets.join(i32(seam.a), i32(seam.b));
  }
};

struct SumGroups : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    if (!ballot.graph.has_piece(i)) return;
    const u64 area = ballot.graph.pieces[i].sum.area;
    Group& group = groups[sets.find(i32(i))];
    atomic::add(&group.area, area, ballot.graph.table.shared);
    atomic::raise(&group.doubt, area << 32 | bit_cast<u32>(ballot.verdicts[i].doubt));
  }
};

// Only within a proposed segment, which is itself large enough or as large as the method made it.
struct FindNeighbours : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    if (!ballot.graph.has_seam(i)) return;
    const Seam seam = ballot.graph.seam(i);
    if (ballot.graph.pieces[seam.a].proposed != ballot.graph.pieces[seam.b].proposed) return;
    const i32 a = sets.find(i32(seam.a));
    const i32 b = sets.find(i32(seam.b));
    if (a == b) return;
    if (groups[a].area < u64(ballot.rules.min_size))
      atomic::raise(&groups[a].neighbour, seam.length << 32 | ~seam.b);
    if (groups[b].area < u64(ballot.rules.min_size))
      atomic::raise(&groups[b].neighbour, seam.length << 32 | ~seam.a);
  }
};

struct JoinNeighbours : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    if (groups[i].neighbour) sets.join(i32(i), i32(vote::index_in(groups[i].neighbour)));
    groups[i] = {};
  }
};

struct FlagFirstPieces : Assembly {
  FELZEN_HD void operator()(std::size_t i) const {
    numbers[i] = ballot.graph.has_piece(i) && sets.parents[i] == i32(i);
  }
};

/// What the host learns of a frame.
struct Outcome {
  bool fits;
  u32 pieces;
  u32 segments;
  PairTable::Status seams;
};

struct NumberPieces : Assembly {
  i32* segment_of;
  float* doubts;
  i32* count;
  Outcome* outcome;

  FELZEN_HD void operator()(std::size_t i) const {
    const PieceGraph& graph = ballot.graph;
    if (i == 0) {
      *count = i32(numbers[graph.room]);
      *outcome = {graph.fits(), u32(*graph.count), u32(*count), *graph.table.status};
    }
    if (!graph.has_piece(i)) return;
    const i32 first = sets.find(i32(i));
    segment_of[i] = i32(numbers[first]);
    if (first == i32(i)) doubts[numbers[i]] = bit_cast<float>(u32(groups[i].doubt));
  }
};

struct PaintSegments {
  PieceGraph graph;
  const i32* segment_of;
  int width;
  i32* labels;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const from = graph.map + std::size_t(y) * width;
    const i32* const table = segment_of;
    i32* const to = labels + std::size_t(y) * width;
    const bool fits = graph.fits();
    for (int x = begin; x < end; ++x) to[x] = from[x] < 0 || !fits ? kMaskedLabel : table[from[x]];
  }
};

template <class T>
T* cleared(Executor& executor, Buffer<T>& buffer, std::size_t count, int byte = 0) {
  executor.fill_bytes(buffer.reserve(std::bit_ceil(count)), byte, count);
  return buffer.data();
}

}  // namespace

class Steadier::Impl {
 public:
  Impl(const Executor& like, float strength)
      : strength_(strength), space_(like.space()), outcome_(like.result_space()) {}

  void enqueue(Executor& executor, ComponentFinder& finder, const Evidence& evidence,
               const SegmentRules& rules, const LabelTarget& target) {
    const PieceGraph graph = cutter_.cut(executor, finder, evidence, rules.connectivity);
    const Assembly assembly = assemble(executor, hold_vote(executor, graph, rules), rules);

    const u32 places = graph.room + 1;
    for_each(executor, places, FlagFirstPieces{assembly});
    const std::size_t scratch = scan_scratch_bytes(executor, places);
    exclusive_scan(executor, assembly.numbers, places, {scan_scratch_.reserve(scratch), scratch});
    for_each(executor, places,
             NumberPieces{assembly, segment_of_.reserve(std::bit_ceil(places)),
                          next_doubts_.reserve(std::bit_ceil(places)), target.count,
                          outcome_.reserve(1)});
    for_each_span(executor, evidence.proposal.width, evidence.proposal.height, 1,
                  PaintSegments{graph, segment_of_.data(), evidence.proposal.width, target.labels});
  }

  bool succeeded() {
    cutter_.expect(outcome_[0].pieces, outcome_[0].seams);
    return outcome_[0].fits;
  }

  void commit() {
    carried_count_ = outcome_[0].segments;
    std::swap(doubts_, next_doubts_);
  }

 private:
  vote::Ballot hold_vote(Executor& executor, const PieceGraph& graph, const SegmentRules& rules) {
    // There are no more proposed segments than pieces.
    vote::Whole* const wholes = cleared(executor, wholes_, graph.room + carried_count_);
    const vote::Ballot ballot{.graph = graph,
                              .proposed = wholes,
                              .carried = wholes + graph.room,
                              .carried_count = carried_count_,
                              .doubts = doubts_.data(),
                              .verdicts = cleared(executor, verdicts_, graph.room),
                              .strength = strength_,
                              .rules = rules};
    for_each(executor, graph.room, vote::SumWholes{ballot});
    for_each(executor, graph.room, vote::JudgePieces{ballot});
    for_each(executor, graph.seam_room, vote::ChooseHosts{ballot});
    for_each(executor, graph.room, vote::LabelPieces{ballot});
    return ballot;
  }

  Assembly assemble(Executor& executor, const vote::Ballot& ballot, const SegmentRules& rules) {
    const PieceGraph& graph = ballot.graph;
    const Assembly assembly{
        ballot,
        {parents_.reserve(std::bit_ceil(graph.room))},
        cleared(executor, groups_, graph.room),
        rules.connected ? nullptr : cleared(executor, firsts_, graph.room + carried_count_, 0xff),
        numbers_.reserve(std::bit_ceil(graph.room + 1))};
    for_each(executor, graph.room, StartSets{assembly});
    if (rules.connected)
      for_each(executor, graph.seam_room, JoinAlongSeams{assembly});
    else
      for_each(executor, graph.room, JoinByLabel{assembly});
    // Each round at least doubles the pixels and the pieces of each group that is too small.
    for (u64 size = 1; size < lesser<u64>(rules.min_size, graph.room); size *= 2) {
      for_each(executor, graph.room, SumGroups{assembly});
      for_each(executor, graph.seam_room, FindNeighbours{assembly});
      for_each(executor, graph.room, JoinNeighbours{assembly});
    }
    for_each(executor, graph.room, SumGroups{assembly});
    return assembly;
  }

  float strength_;
  Space space_;
  Buffer<Outcome> outcome_;
  PieceCutter cutter_{space_};
  u32 carried_count_ = 0;
  Buffer<float> doubts_{space_};
  Buffer<float> next_doubts_{space_};
  Buffer<vote::Whole> wholes_{space_};
  Buffer<vote::Verdict> verdicts_{space_};
  Buffer<i32> parents_{space_};
  Buffer<Group> groups_{space_};
  Buffer<u32> firsts_{space_};
  Buffer<u32> numbers_{space_};
  Buffer<i32> segment_of_{space_};
  Buffer<u8> scan_scratch_{space_};
};

Steadier::Steadier(const Executor& like, float strength)
    : impl_(std::make_unique<Impl>(like, strength)) {}
Steadier::~Steadier() = default;

void Steadier::enqueue(Executor& executor, ComponentFinder& finder, const Evidence& evidence,
                       const SegmentRules& rules, const LabelTarget& target) {
  impl_->enqueue(executor, finder, evidence, rules, target);
}

bool Steadier::succeeded() { return impl_->succeeded(); }
void Steadier::commit() { impl_->commit(); }

}  // namespace felzen
