#include "host/methods/fh_knn/neighbours.hpp"

#include <bit>

#include "host/methods/shared/vectorised_for_each.cuh"

namespace felzen::knn {
namespace {

constexpr int kColours = 3;

// Rows have masked margins, so that a vector may hang over either end.
struct Padded {
  static constexpr int kMargin = kCpuLanes;
  float* levels;
  int width;
  int height;

  FELZEN_HD std::ptrdiff_t pitch() const { return width + 2 * kMargin; }
  FELZEN_HD float* row(int y) const { return levels + pitch() * kColours * y + kMargin; }
};

struct Pad {
  Planes image;
  Padded padded;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int c = 0; c < kColours; ++c) {
      float* const to = padded.row(y) + c * padded.pitch();
      for (int x = begin - Padded::kMargin; x < end - Padded::kMargin; ++x) {
        const std::size_t pixel = std::size_t(y) * image.width + x;
        if (u32(x) >= u32(image.width) || is_masked(image.levels[pixel]))
          to[x] = masked_level();
        else
          to[x] = c < image.colours ? clipped(image.plane(c)[pixel], 255) : 0;
      }
    }
  }
};

struct SearchJob {
  Padded image;
  float unit;  ///< The squared distance of one pixel's width.
  NeighbourLists lists;
};

// Pixels side by side search square rings of growing radius in step, until the ring alone is
// farther than the tenth neighbour of each.
template <int kLanes>
struct Search : SearchJob {
  // Candidates are measured in batches, and those that some lane wants are then sorted in.
  static constexpr int kBatch = kLanes == 1 ? 1 : 32;

  struct State {
    Key best[kNeighbours][kLanes];
    u32 waiting[kBatch][kLanes];
    float own[kColours][kLanes];
    u32 limit[kLanes];   ///< The bits of the tenth squared distance. 0 where the lane is masked.
    u32 wanted[kLanes];  ///< A bit per waiting candidate.
    i32 first_pixel[kBatch];
    int count;
    int x;
    int y;
  };

  FELZEN_HD u32 per_row() const { return divide_up(image.width, kLanes); }
  std::size_t count() const { return std::size_t{per_row()} * image.height; }
  FELZEN_HD float spatial(int dx, int dy) const {
    return unit * (float(dx) * float(dx) + float(dy) * float(dy));
  }

  FELZEN_HD void operator()(std::size_t index) const {
    State state;
    start(state, int(u32(index) % per_row()) * kLanes, int(u32(index) / per_row()));
    const int left = -(state.x + kLanes - 1);
    const int right = image.width - 1 - state.x;
    const int up = -state.y;
    const int down = image.height - 1 - state.y;
    const int last = greater(greater(-left, right), greater(-up, down));
    for (int r = 1; r <= last; ++r) {
      const float reach = farthest(state);
      if (spatial(r, 0) > reach) break;
      // The ring's corners are out of reach before its middles are.
      int half = r;
      while (spatial(r, half) > reach) --half;
      for (int side = -r; side <= r; side += 2 * r) {
        if (side >= up && side <= down)
          for (int dx = greater(-half, left); dx <= lesser(half, right); ++dx)
            offer(state, dx, side);
        const int inner = lesser(half, r - 1);
        if (side >= left && side <= right)
          for (int dy = greater(-inner, up); dy <= lesser(inner, down); ++dy)
            offer(state, side, dy);
      }
      if (state.count && r > 1) sort_in(state);
    }
    if (state.count) sort_in(state);
    finish(state);
  }

  FELZEN_HD void start(State& state, int x, int y) const {
    state.count = 0;
    state.x = x;
    state.y = y;
    const float* const own = image.row(y) + x;
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      FELZEN_UNROLL_ALWAYS
      for (int c = 0; c < kColours; ++c) state.own[c][lane] = own[c * image.pitch() + lane];
      FELZEN_UNROLL_ALWAYS
      for (int rank = 0; rank < kNeighbours; ++rank) state.best[rank][lane] = kNoNeighbour;
      state.wanted[lane] = 0;
      state.limit[lane] = is_masked(own[lane]) ? 0 : kInfiniteBits;
    }
  }

  FELZEN_HD static float farthest(const State& state) {
    u32 bits = 0;
    FELZEN_SIMD_REDUCE(max : bits)
    for (int lane = 0; lane < kLanes; ++lane) bits = greater(bits, state.limit[lane]);
    return bit_cast<float>(bits);
  }

  FELZEN_HD void offer(State& state, int dx, int dy) const {
    const float* const other = image.row(state.y + dy) + state.x + dx;
    const float apart = spatial(dx, dy);
    const int slot = kBatch == 1 ? 0 : state.count;
    const u32 bit = 1u << slot;
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      float sum = apart;
      FELZEN_UNROLL_ALWAYS
      for (int c = 0; c < kColours; ++c)
        sum = add_squared_difference(sum, state.own[c][lane], other[c * image.pitch() + lane]);
      const u32 bits = bit_cast<u32>(sum);  // NaN orders above infinity.
      state.waiting[slot][lane] = bits;
      state.wanted[lane] |= bits <= state.limit[lane] ? bit : 0;
    }
    state.first_pixel[slot] = (state.y + dy) * image.width + state.x + dx;
    if (++state.count == kBatch) sort_in(state);
  }

  FELZEN_HD static void sort_in(State& state) {
    u32 wanted = 0;
    FELZEN_SIMD_REDUCE(| : wanted)
    for (int lane = 0; lane < kLanes; ++lane) wanted |= state.wanted[lane];
    for (; wanted; wanted &= wanted - 1) {
      const int slot = kBatch == 1 ? 0 : std::countr_zero(wanted);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        Key key = Key{lesser(state.waiting[slot][lane], kInfiniteBits)} << 32 |
                  u32(state.first_pixel[slot] + lane);
        FELZEN_UNROLL_ALWAYS
        for (int rank = 0; rank < kNeighbours; ++rank) {
          const Key held = state.best[rank][lane];
          state.best[rank][lane] = lesser(held, key);
          key = greater(held, key);
        }
      }
    }
    state.count = 0;
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      state.wanted[lane] = 0;
      state.limit[lane] = lesser(state.limit[lane], u32(state.best[kNeighbours - 1][lane] >> 32));
    }
  }

  FELZEN_HD void finish(const State& state) const {
    const std::size_t first = std::size_t(state.y) * image.width + state.x;
    const int lanes = lesser(kLanes, image.width - state.x);
    FELZEN_UNROLL
    for (int rank = 0; rank < kNeighbours; ++rank) {
      Key* const to = &lists.at(first, rank);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane)
        if (lane < lanes) to[lane] = state.best[rank][lane];
    }
  }
};

// Of two pixels that list each other, the earlier owns the edge.
struct ChooseEdges {
  NeighbourLists lists;
  u16* owned;  ///< A bit per rank.
  u32* counts;

  FELZEN_HD void operator()(std::size_t pixel) const {
    u32 bits = 0;
    u32 count = 0;
    for (int rank = 0; rank < kNeighbours; ++rank) {
      const Key key = lists.at(pixel, rank);
      const u32 other = u32(key);
      const bool listed_back = (key - other + Key(pixel)) <= lists.at(other, kNeighbours - 1);
      const u32 owns = (key < kNoNeighbour) & ((other > pixel) | !listed_back);
      bits |= owns << rank;
      count += owns;
    }
    owned[pixel] = u16(bits);
    counts[pixel] = count;
  }
};

struct ListEdges {
  NeighbourLists lists;
  const u16* owned;
  const u32* places;
  WeightedEdge* edges;

  FELZEN_HD void operator()(std::size_t pixel) const {
    // An edge that is not owned is overwritten by the next, which spares a branch.
    WeightedEdge* next = edges + places[pixel];
    int rank = 0;
    for (u32 bits = owned[pixel]; bits; bits >>= 1) {
      const Key key = lists.at(pixel, rank++);
      *next = {i32(pixel), i32(key), sqrtf(bit_cast<float>(u32(key >> 32)))};
      next += bits & 1;
    }
  }
};

}  // namespace

NeighbourGraph::NeighbourGraph(Executor& executor)
    : executor_(executor),
      scan_(executor),
      padded_(executor.space()),
      keys_(executor.space()),
      owned_(executor.space()),
      places_(executor.space()),
      edges_(executor.space()) {}

NeighbourLists NeighbourGraph::search(const Planes& image, float spatial_scale) {
  const Executor::Stage stage(executor_, "neighbours");
  Padded padded{nullptr, image.width, image.height};
  padded.levels = padded_.reserve(padded.pitch() * kColours * image.height);
  for_each_span(executor_, int(padded.pitch()), image.height, 1, Pad{image, padded});
  const NeighbourLists lists{keys_.reserve(std::size_t{image.pixels()} * kNeighbours),
                             image.pixels()};
  for_each_in_lanes<Search>(executor_, SearchJob{padded, spatial_scale * spatial_scale, lists},
                            16 * kCpuLanes);
  return lists;
}

std::span<const WeightedEdge> NeighbourGraph::edges(const NeighbourLists& lists) {
  const Executor::Stage stage(executor_, "edges");
  u32* const places = places_.reserve(lists.pixels + 1);
  executor_.fill_bytes(places + lists.pixels, 0, 1);
  for_each(executor_, lists.pixels, ChooseEdges{lists, owned_.reserve(lists.pixels), places}, 4);
  exclusive_scan(executor_, places, lists.pixels + 1, scan_.reserve(lists.pixels + 1));
  const u32 count = executor_.fetch(places + lists.pixels);
  for_each(executor_, lists.pixels, ListEdges{lists, owned_.data(), places, edges_.reserve(count)},
           4);
  return {edges_.data(), count};
}

}  // namespace felzen::knn
