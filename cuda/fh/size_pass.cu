#include "cuda/fh/size_pass.hpp"

#include "cuda/core/forest.hpp"
#include "cuda/primitives/region_walks.cuh"

namespace felzen {
namespace {

constexpr int kCpuSpan = 256;

// Counts or lists, in the grid's order, the edges that leave a small segment.
struct OpenEdges {
  LabelMap map;
  const u32* areas;
  u32 min_size;
  u32* places;  ///< For each span: how many edges it has, then where they go.
  WeightedEdge* edges;
  Planes image;
  int directions;
  int span;

  FELZEN_HD u32 spans_per_row() const { return divide_up(map.width, span); }

  FELZEN_HD float weight(std::size_t a, std::size_t b) const {
    constexpr u32 kGreatestFinite = 0x7f7fffff;
    float sum = 0;
    for (int c = 0; c < image.colours; ++c)
      sum = add_squared_difference(sum, image.plane(c)[a], image.plane(c)[b]);
    return bit_cast<float>(lesser(weight_from_squares(sum), kGreatestFinite));
  }

  FELZEN_HD void operator()(std::size_t index) const {
    const int y = int(u32(index) / spans_per_row());
    const int begin = int(u32(index) % spans_per_row()) * span;
    u32 next = edges ? places[index] : 0;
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
        if (edges) edges[next] = {own, other, weight(pixel, neighbour)};
        ++next;
      }
    }
    if (!edges) places[index] = next;
  }
};

}  // namespace

GridSizePass::GridSizePass(MethodContext context)
    : executor_(context.executor),
      engine_(context.fh),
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
  OpenEdges open{map,     nullptr, u32(options.min_size),    places_.reserve(spans + 1),
                 nullptr, image,   options.connectivity / 2, span};
  u32 edges = 0;
  {
    const Executor::Stage stage(executor_, "small segments");
    open.areas = tally_regions(executor_, map, count, 1, areas_, CountArea{});
    executor_.fill_bytes(open.places + spans, 0, 1);
    for_each(executor_, spans, open, span);
    exclusive_scan(executor_, open.places, spans + 1, scan_.reserve(spans + 1));
    edges = executor_.fetch(open.places + spans);
    if (edges == 0) {
      if (target.start_label != 0) renumberer_.number(map.labels, map.pixels(), count, target);
      return;
    }
    open.edges = edges_.reserve(edges);
    for_each(executor_, spans, open, span);
  }
  i32* const groups = groups_.reserve(count);
  engine_.run({count, {open.edges, edges}, groups, target.count, open.areas},
              {.k = MainRule::kJoinsNothing, .min_size = options.min_size});
  renumberer_.number_groups(map, groups, count, target);
}

}  // namespace felzen
