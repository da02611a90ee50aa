#include "cuda/methods/knn/neighbours.hpp"

#include <bit>
#include <utility>

#include "cuda/runtime/for_each.cuh"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen::knn {
namespace {

constexpr int kColours = 3;
constexpr int kPixelsPerThread = 1 << 15;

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

/// The neighbours of the pixels of a strip, which count from its first.
struct NeighbourLists {
  Key* keys;
  Key* tenth;  ///< Of each pixel of the image, up to the strip's end.
  u32 first;
  u32 pixels;

  /// Ranks ascend from 0.
  FELZEN_HD Key& at(std::size_t pixel, int rank) const {
    return keys[std::size_t(rank) * pixels + pixel];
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
  static constexpr int kBatch = kLanes == 1 ? 1 : 16;

  struct alignas(sizeof(Key) * kLanes) State {
    Key best[kNeighbours][kLanes];
    u32 waiting[kBatch][kLanes];
    float own[kColours][kLanes];
    u32 limit[kLanes];  ///< The bits of the tenth squared distance. 0 where the lane is masked.
    i32 first_pixel[kBatch];
    int count;
    int x;
    int y;
  };

  FELZEN_HD u32 per_row() const { return divide_up(image.width, kLanes); }
  std::size_t count() const { return std::size_t{per_row()} * (lists.pixels / image.width); }
  FELZEN_HD float spatial(int dx, int dy) const {
    return unit * (float(dx) * float(dx) + float(dy) * float(dy));
  }

  FELZEN_HD void operator()(std::size_t index) const {
    State state{};
    start(state, int(u32(index) % per_row()) * kLanes,
          int(lists.first / image.width + u32(index) / per_row()));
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
          offer_line<true>(state, side, greater(-half, left), lesser(half, right));
        const int inner = lesser(half, r - 1);
        if (side >= left && side <= right)
          offer_line<false>(state, side, greater(-inner, up), lesser(inner, down));
      }
      if (state.count && r > 1) sort_in(state);
    }
    if (state.count) sort_in(state);
    finish(state);
  }

  FELZEN_HD void start(State& state, int x, int y) const {
    state.x = x;
    state.y = y;
    const float* const own = image.row(y) + x;
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      FELZEN_UNROLL_ALWAYS
      for (int c = 0; c < kColours; ++c) state.own[c][lane] = own[c * image.pitch() + lane];
      FELZEN_UNROLL_ALWAYS
      for (int rank = 0; rank < kNeighbours; ++rank) state.best[rank][lane] = kNoNeighbour;
      state.limit[lane] = is_masked(own[lane]) ? 0 : kInfiniteBits;
    }
  }

  FELZEN_HD static float farthest(const State& state) {
    u32 bits = 0;
    FELZEN_SIMD_WITH(reduction(max : bits))
    for (int lane = 0; lane < kLanes; ++lane) bits = greater(bits, state.limit[lane]);
    return bit_cast<float>(bits);
  }

  // The candidates from `first` to `last` along a row or a column, which is `side` pixels away.
  template <bool kRow>
  FELZEN_HD void offer_line(State& state, int side, int first, int last) const {
    while (first <= last) {
      const int count = lesser(last - first + 1, kBatch - state.count);
      measure<kRow>(state, side, first, count);
      first += count;
      state.count += count;
      if (state.count == kBatch) sort_in(state);
    }
  }

  template <bool kRow>
  FELZEN_HD void measure(State& state, int side, int first, int count) const {
    const int x = state.x + (kRow ? first : side);
    const int y = state.y + (kRow ? side : first);
    const int first_slot = kBatch == 1 ? 0 : state.count;
    for (int i = 0; i < (kBatch == 1 ? 1 : count); ++i) {
      FELZEN_KEEP_TURNS_APART;
      const float* const other = kRow ? image.row(y) + x + i : image.row(y + i) + x;
      const float apart = spatial(side, first + i);
      const int slot = first_slot + i;
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        float sum = apart;
        FELZEN_UNROLL_ALWAYS
        for (int c = 0; c < kColours; ++c)
          sum = add_squared_difference(sum, state.own[c][lane], other[c * image.pitch() + lane]);
        state.waiting[slot][lane] = bit_cast<u32>(sum);  // NaN orders above infinity.
      }
      state.first_pixel[slot] = y * image.width + x + i * (kRow ? 1 : image.width);
    }
  }

  FELZEN_HD static void sort_in(State& state) {
    u32 wanted = 0;  // A bit per slot.
    FELZEN_SIMD_WITH(reduction(| : wanted))
    for (int lane = 0; lane < kLanes; ++lane) {
      FELZEN_UNROLL_ALWAYS
      for (int slot = 0; slot < kBatch; ++slot)
        wanted |= 1u << slot & -u32{state.waiting[slot][lane] <= state.limit[lane]};
    }
    wanted &= kNone >> (32 - state.count);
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
      state.limit[lane] = lesser(state.limit[lane], u32(state.best[kNeighbours - 1][lane] >> 32));
    }
  }

  FELZEN_HD void finish(const State& state) const {
    const std::size_t first = std::size_t(state.y) * image.width + state.x;
    const int lanes = lesser(kLanes, image.width - state.x);
    FELZEN_UNROLL
    for (int rank = 0; rank <= kNeighbours; ++rank) {
      Key* const to =
          rank < kNeighbours ? &lists.at(first - lists.first, rank) : lists.tenth + first;
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane)
        if (lane < lanes) to[lane] = state.best[lesser(rank, kNeighbours - 1)][lane];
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
    const Key own = Key(pixel) + lists.first;
    FELZEN_UNROLL_ALWAYS
    for (int rank = 0; rank < kNeighbours; ++rank) {
      const Key key = lists.at(pixel, rank);
      const Key other = key & kNone;
      // Signs in place of comparisons, so that the loop over pixels vectorises.
      const Key not_listed_back = lists.tenth[lesser(other, own)] - (key - other + own);
      const Key earlier = own - other;
      const auto owns = u32(u64((key - kNoNeighbour) & (earlier | not_listed_back)) >> 63);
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
  Edge* edges;
  u32 earlier_edges;

  FELZEN_HD void operator()(std::size_t pixel) const {
    // An edge that is not owned is overwritten by the next, which spares a branch.
    u32 next = earlier_edges + places[pixel];
    int rank = 0;
    for (u32 bits = owned[pixel]; bits; bits >>= 1) {
      const Key key = lists.at(pixel, rank++);
      edges[next] =
          keyed({i32(lists.first + pixel), i32(key), sqrtf(bit_cast<float>(u32(key >> 32)))}, next);
      next += bits & 1;
    }
  }
};

struct HideMasked {
  const float* levels;
  i32* labels;

  FELZEN_HD void operator()(std::size_t i) const {
    if (is_masked(levels[i])) labels[i] = kMaskedLabel;
  }
};

}  // namespace

NeighbourGraph::NeighbourGraph(Executor& executor)
    : executor_(executor),
      scan_(executor),
      padded_(executor.space()),
      keys_(executor.space()),
      tenth_(executor.space()),
      owned_(executor.space()),
      places_(executor.space()),
      edges_(executor.space()) {}

// The CPU holds the lists of only a strip at a time, and touches only as many edges as there are.
std::span<Edge> NeighbourGraph::build(const Planes& image, float spatial_scale) {
  const Executor::Stage stage(executor_, "neighbours");
  Padded padded{nullptr, image.width, image.height};
  padded.levels = padded_.reserve(padded.pitch() * kColours * image.height);
  for_each_span(executor_, int(padded.pitch()), image.height, 1, Pad{image, padded});
  const u32 strip =
      executor_.on_gpu()
          ? image.pixels()
          : divide_up(kPixelsPerThread * executor_.pool().threads(), image.width) * image.width;
  const u32 most = lesser(strip, image.pixels());
  NeighbourLists lists{keys_.reserve(std::size_t{most} * kNeighbours),
                       tenth_.reserve(image.pixels()), 0, 0};
  u32* const places = places_.reserve(most + 1);
  u16* const owned = owned_.reserve(most);
  u32 count = 0;
  for (; lists.first < image.pixels(); lists.first += strip) {
    lists.pixels = lesser(strip, image.pixels() - lists.first);
    for_each_in_lanes<Search>(executor_, SearchJob{padded, spatial_scale * spatial_scale, lists},
                              16 * kCpuLanes);
    executor_.fill_bytes(places + lists.pixels, 0, 1);
    for_each_vectorised(executor_, lists.pixels, ChooseEdges{lists, owned, places}, 4);
    exclusive_scan(executor_, places, lists.pixels + 1, scan_.reserve(lists.pixels + 1));
    const u32 earlier = std::exchange(count, count + executor_.fetch(places + lists.pixels));
    Edge* const edges =
        edges_.reserve(most == image.pixels() ? count : std::size_t{image.pixels()} * kNeighbours);
    for_each_vectorised(executor_, lists.pixels, ListEdges{lists, owned, places, edges, earlier},
                        4);
  }
  return {edges_.data(), count};
}

void hide_masked(Executor& executor, const Planes& image, i32* labels) {
  for_each(executor, image.pixels(), HideMasked{image.levels, labels});
}

}  // namespace felzen::knn
