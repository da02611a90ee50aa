// The merger starts from single nodes, so each segment becomes a node with ballast: enough further
// nodes, tied on by edges of weight 0, to give it its size. At k = 0 the main pass joins just
// those.
#include "host/methods/shared/size_pass.hpp"

#include "cuda/stages/region_walks.cuh"

namespace felzen {
namespace {

constexpr int kCpuSpan = 256;

struct Segments {
  LabelMap map;
  const u32* areas;
  u32 count;
  u32 min_size;
  u32* places;  ///< For each segment, then each span: how many edges it has, then where they go.
  WeightedEdge* edges;
};

struct Ballast : Segments {
  FELZEN_HD void operator()(std::size_t segment) const {
    const u32 nodes = lesser(areas[segment], greater(min_size, 1u)) - 1;
    if (!edges) places[segment] = nodes;
    for (u32 i = places[segment]; edges && i < places[segment] + nodes; ++i)
      edges[i] = {i32(segment), i32(count + i), 0};
  }
};

// Counts or lists, in the grid's order, the edges that leave a small segment.
struct OpenEdges : Segments {
  Planes image;
  int directions;
  int span;

  FELZEN_HD u32 spans_per_row() const { return divide_up(map.width, span); }

  // Raising the exponent keeps the order, and lifts weight 0 out of the main pass's reach.
  FELZEN_HD float lifted_weight(std::size_t a, std::size_t b) const {
    constexpr u32 kExponentStep = 1 << 23;
    constexpr u32 kHeaviest = 0x7e000000;
    float sum = 0;
    for (int c = 0; c < image.colours; ++c)
      sum = add_squared_difference(sum, image.plane(c)[a], image.plane(c)[b]);
    return bit_cast<float>(lesser(weight_from_squares(sum), kHeaviest) + kExponentStep);
  }

  FELZEN_HD void operator()(std::size_t index) const {
    const int y = int(u32(index) / spans_per_row());
    const int begin = int(u32(index) % spans_per_row()) * span;
    u32 next = edges ? places[count + index] : 0;
    for (int x = begin; x < lesser(begin + span, map.width); ++x) {
      const std::size_t pixel = std::size_t(y) * map.width + x;
      const i32 own = map.labels[pixel];
      if (own < 0) continue;
      const bool small = areas[own] < min_size;
      FELZEN_UNROLL
      for (int direction = 0; direction < kDirections; ++direction) {
        if (direction >= directions || x + step_x(direction) >= map.width ||
            u32(y + step_y(direction)) >= u32(map.height))
          continue;
        const std::size_t neighbour = pixel + step_y(direction) * map.width + step_x(direction);
        const i32 other = map.labels[neighbour];
        if (other == own || other < 0 || (!small && areas[other] >= min_size)) continue;
        if (edges) edges[next] = {own, other, lifted_weight(pixel, neighbour)};
        ++next;
      }
    }
    if (!edges) places[count + index] = next;
  }
};

}  // namespace

GridSizePass::GridSizePass(MethodContext context)
    : executor_(context.executor),
      merger_(context.fh),
      renumberer_(executor_),
      scan_(executor_),
      areas_(executor_.space()),
      places_(executor_.space()),
      edges_(executor_.space()),
      groups_(executor_.space()) {}

void GridSizePass::run(const Planes& image, const Options& options, const LabelTarget& target) {
  const LabelMap map{target.labels, image.width, image.height};
  const auto count = u32(executor_.fetch(target.count));
  if (count == 0) return;
  const int span = executor_.on_gpu() ? 4 : kCpuSpan;
  const u32 spans = u32(divide_up(map.width, span)) * map.height;
  const u32 entries = count + spans + 1;
  Segments segments{map, nullptr, count, u32(options.min_size), places_.reserve(entries), nullptr};
  const auto visit_edges = [&] {
    for_each(executor_, count, Ballast{segments});
    for_each(executor_, spans, OpenEdges{segments, image, options.connectivity / 2, span}, span);
  };
  u32 ballast = 0;
  u32 edges = 0;
  {
    const Executor::Stage stage(executor_, "small segments");
    segments.areas = tally_regions(executor_, map, count, 1, areas_, CountArea{});
    executor_.fill_bytes(segments.places + entries - 1, 0, 1);
    visit_edges();
    exclusive_scan(executor_, segments.places, entries, scan_.reserve(entries));
    ballast = executor_.fetch(segments.places + count);
    edges = executor_.fetch(segments.places + entries - 1);
    if (edges == ballast) {
      if (target.start_label != 0) renumberer_.number(map.labels, map.pixels(), count, target);
      return;
    }
    segments.edges = edges_.reserve(edges);
    visit_edges();
  }
  i32* const groups = groups_.reserve(count + ballast);
  merger_.run({count + ballast, {segments.edges, edges}, groups, target.count},
              {.k = 0, .min_size = options.min_size});
  renumberer_.number_groups(map, groups, count, target);
}

}  // namespace felzen
