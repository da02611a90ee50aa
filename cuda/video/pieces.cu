#include "cuda/video/pieces.cuh"

#include <algorithm>
#include <bit>

#include "cuda/primitives/region_walks.cuh"

namespace felzen {
namespace {

struct SumPieces {
  PieceGraph graph;
  Evidence evidence;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    if (u32(*graph.count) > graph.room) return;
    const auto [proposal, carried, colours, surprises] = evidence;
    const std::size_t first = std::size_t(y) * proposal.width;
    const i32* const row = graph.map + first;
    const Rgb* const pixels = colours.row(y);
    for (int x = begin; x < end;) {
      const int start = x;
      // A span's sums fit in 21 bits each.
      u64 sums = 0;
      u64 surprise = 0;
      for (; x < end && row[x] == row[start]; ++x) {
        const u64 bits = pixels[x].bits;
        sums += (bits & 0xff) | (bits & 0xff00) << 13 | (bits & 0xff0000) << 26;
        surprise += surprises[first + x];
      }
      if (row[start] < 0) continue;
      Piece& piece = graph.pieces[row[start]];
      constexpr u64 kField = (1 << 21) - 1;
      piece.sum.add({u64(x - start), {sums & kField, sums >> 21 & kField, sums >> 42}, surprise},
                    graph.table.shared);
      atomic::store(&piece.proposed, proposal.labels[first + start]);
      atomic::store(&piece.carried, carried[first + start]);
    }
  }
};

struct FindSeams {
  LabelMap map;
  PixelMap<Rgb> colours;
  PairTable table;
  bool diagonal;

  FELZEN_HD void note(i32 a, i32 b, Rgb first, Rgb second) const {
    if (a != b && (a | b) >= 0)
      table.add(lesser(a, b), greater(a, b),
                u64{1} << Seam::kContrastBits | first.distance(second));
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const int next = lesser(y + 1, map.height - 1);
    const i32* const upper = map.row(y);
    const i32* const lower = map.row(next);
    const Rgb* const top = colours.row(y);
    const Rgb* const bottom = colours.row(next);
    const int last = map.width - 1;
    for (int x = begin; x < end; ++x) {
      const int right = lesser(x + 1, last);
      const i32 a = upper[x];
      const i32 b = upper[right];
      const i32 c = lower[x];
      if ((a == b) & (a == c)) continue;
      note(a, b, top[x], top[right]);
      note(a, c, top[x], bottom[x]);
      // A corner counts only where the two pieces do not share a side here.
      const i32 d = lower[right];
      if (!diagonal || a == b || a == c || d == b || d == c) continue;
      note(a, d, top[x], bottom[right]);
      note(b, c, top[right], bottom[x]);
    }
  }
};

}  // namespace

PieceGraph PieceCutter::cut(Executor& executor, ComponentFinder& finder, const Evidence& evidence,
                            int connectivity) {
  const LabelMap& proposal = evidence.proposal;
  const LabelMap map{map_.reserve(proposal.pixels()), proposal.width, proposal.height};
  finder.intersect(proposal, evidence.carried, connectivity, {map_.data(), count_.reserve(1)});
  const u32 room = executor.on_gpu() ? lesser(2 * expected_pieces_, map.pixels()) : count_[0];
  const PairTable table{slots_.reserve(std::bit_ceil(table_slots_)), table_slots_,
                        status_.reserve(2), executor.concurrent()};
  PieceGraph graph{map.labels,
                   count_.data(),
                   room,
                   pieces_.reserve(std::bit_ceil(room)),
                   table,
                   table.capacity,
                   seams_.reserve(std::bit_ceil(table_slots_)),
                   table.status + 1};
  executor.fill_bytes(graph.pieces, 0, room);
  executor.fill_bytes(table.slots, 0, table.capacity);
  executor.fill_bytes(table.status, 0, 2);
  for_each_span(executor, map.width, map.height, 16, SumPieces{graph, evidence});
  for_each_span(executor, map.width, map.height, 1,
                FindSeams{map, evidence.colours, table, connectivity == 8});
  PairTable listing = table;
  ++listing.status;  // Listing counts the pairs again.
  for_each(executor, table.capacity, PairCounter::ListUsed{listing, seams_.data()});
  if (!executor.on_gpu()) graph.seam_room = graph.seam_status->pairs;
  return graph;
}

void PieceCutter::expect(u32 pieces, PairTable::Status seams) {
  expected_pieces_ = std::max(pieces, 1024U);
  const u64 pairs = std::max(seams.pairs, 2 * u64{expected_pieces_});
  table_slots_ = std::min<u64>(seams.overflowed ? 8 * table_slots_ : 3 * pairs, kNone);
}

}  // namespace felzen
