#include "host/fh/open_edges.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "host/base/vectorised.hpp"
#include "host/fh/basins.hpp"

namespace felzen {
namespace {

// A pixel follows a neighbour if it is in its component, or if its lightest edge leads there: by
// the time of any other edge it has then joined that neighbour, unless the neighbour is frozen. So
// an edge uv joins nothing if a follower of u has a lighter edge to v, or to a follower of v. The
// size pass does not need it either, as it is the heaviest of a cycle. For the edges of a frozen
// pixel, which only the size pass can use, any cycle will do.
template <bool kDiagonals>
FELZEN_VECTORISED_NARROW void pick(const Tile& tile, TileComponents components, Squares& squares) {
  squares.pick<kDiagonals>(tile, [components, pitch = tile.pitch()](Square square,
                                                                    SquareEdge edge) {
    const auto [u, v, p, q] = edge;
    const auto cell = [&](Corner corner) { return square.cell + corner_offset(corner, pitch); };
    const auto apart = [&](Corner one, Corner other) {
      return components.of_cell[cell(one)] != components.of_cell[cell(other)];
    };
    // 0, or else bits that put a rank above all others.
    const auto unless_follows = [&](Corner from, Corner to) {
      const auto step = std::int16_t(corner_offset(to, pitch) - corner_offset(from, pitch));
      return Rank(-(apart(from, to) & (components.step[cell(from)] != step)));
    };
    const auto by_way_of = [&](Corner corner) {
      return lesser<Rank>(square.rank(corner, v) | unless_follows(corner, u),
                          square.rank(corner, u) | unless_follows(corner, v));
    };
    const auto by_both = Rank(square.rank(p, q) | ((unless_follows(p, u) | unless_follows(q, v)) &
                                                   (unless_follows(p, v) | unless_follows(q, u))));
    const auto frozen = [&](Corner corner) {
      return components.step[cell(corner)] == Basins::kFrozenStep;
    };
    const auto around = [&](Corner corner) {
      return greater(square.rank(u, corner), square.rank(corner, v));
    };
    const auto by_any = Rank(lesser(around(p), around(q)) | -int{!(frozen(u) | frozen(v))});
    const Rank bypass =
        lesser(lesser(lesser(by_way_of(p), by_way_of(q)), by_any), lesser(by_both, kAbsentRank));
    return bool(apart(u, v) & (square.rank(u, v) < bypass));
  });
}

/// The pixel of each of a tile's cells.
class CellPixels {
 public:
  CellPixels(const Tile& tile, int image_width)
      : reciprocal_(kNone / tile.pitch() + 1),
        corner_(u32(tile.top - 1) * image_width + tile.left - 1),
        skip_(image_width - tile.pitch()) {}

  u32 operator[](u32 cell) const {
    return corner_ + cell + u32(u64{cell} * reciprocal_ >> 32) * skip_;
  }

 private:
  u32 reciprocal_;  ///< Multiplying by this and shifting divides any cell by the pitch exactly.
  u32 corner_;
  u32 skip_;
};

FELZEN_VECTORISED_NARROW void write_inner(std::span<const InnerEdge> edges, u32 first_node,
                                          CellPixels pixels, Edge* __restrict out) {
  for (const auto [key, pair] : edges) {
    const u32 cell = key_id(key) / kDirections;
    const u32 id = key_id(key) + (pixels[cell] - cell) * kDirections;
    *out++ = {first_node + (pair >> 16), first_node + (pair & 0xffff), make_key(key_bits(key), id)};
  }
}

// Of parallel edges only the lightest matters. They lie close together, so a small table finds
// most.
FELZEN_VECTORISED_NARROW std::span<const InnerEdge> list_lightest(
    const TileWeights& weights, const Tile& tile, const u16* component, int directions,
    const Squares& squares, InnerEdge* room) {
  constexpr int kMostHashBits = 10;
  constexpr u32 kCellsAtOnce = 768;
  const int bits =
      std::clamp(std::bit_width(squares.picked_count(directions) / 2), 1, kMostHashBits);
  std::array<InnerEdge, 1 << kMostHashBits> slots;
  const std::span table(slots.data(), std::size_t{1} << bits);
  std::ranges::fill(table, InnerEdge{kNoKey, 0});
  InnerEdge* out = room;
  std::array<const u16*, kDirections> next{};
  for (int direction = 0; direction < directions; ++direction)
    next[direction] = squares.picked(direction).data();
  for (u32 limit = kCellsAtOnce; limit < tile.cells() + kCellsAtOnce; limit += kCellsAtOnce) {
    for (int direction = 0; direction < directions; ++direction) {
      const u32* const plane = weights.plane(direction);
      const u16* const other = component + tile.offset(direction);
      const u16* const end = std::to_address(squares.picked(direction).end());
      const u16* at = next[direction];
      for (; at != end && *at < limit; ++at) {
        const u32 cell = *at;
        const u32 ends = u32{component[cell]} << 16 | other[cell];
        const u32 pair = lesser(ends, std::rotl(ends, 16));
        InnerEdge& slot = table[pair * 0x9E3779B1 >> (32 - bits)];
        const InnerEdge held = slot;
        const bool evicts = held.pair != pair;
        slot.key =
            lesser(held.key | -u64{evicts}, make_key(plane[cell], grid_edge_id(cell, direction)));
        slot.pair = pair;
        *out = held;
        out += evicts & (held.pair != 0);
      }
      next[direction] = at;
    }
  }
  for (const InnerEdge& held : table) {
    *out = held;
    out += held.pair != 0;
  }
  return {room, out};
}

}  // namespace

EdgeRange append_open_edges(const TileWeights& weights, const Tile& tile, TileComponents components,
                            int image_width, int directions, Squares& squares, InnerEdge* room,
                            ComponentGraph& graph) {
  (directions == 4 ? pick<true> : pick<false>)(tile, components, squares);
  const auto inner = list_lightest(weights, tile, components.of_cell, directions, squares, room);
  const std::size_t inner_count = inner.size();
  const std::size_t leaving_count = std::ranges::count_if(weights.ring_edges(), &RingEdge::owned);
  const auto added = graph.add_edges(inner_count + leaving_count);
  const CellPixels pixels(tile, image_width);
  const auto node = [components](u32 cell) {
    return components.first_node + components.of_cell[cell];
  };
  write_inner(inner, components.first_node, pixels, added.items);
  Edge* out = added.items + inner_count;
  for (const auto [cell, direction, owned, weight] : weights.ring_edges())
    if (owned)
      *out++ = {node(cell), pixels[cell + tile.offset(direction)],
                make_key(weight, grid_edge_id(pixels[cell], direction))};
  return {added.first + inner_count, leaving_count};
}

}  // namespace felzen
