#include "cuda/methods/ers/graph_builder.hpp"

#include "cuda/core/atomics.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen::ers {
namespace {

constexpr int kDifferences = 3 * 255 + 1;

// By the sum of the channels' differences: straight edges, then diagonal ones.
std::vector<u32> weight_table(double colour_sigma) {
  std::vector<u32> table;
  for (const int squared_length : {1, 2}) {
    for (int difference = 0; difference < kDifferences; ++difference) {
      const double ratio = difference / (3 * colour_sigma);
      const double weight = std::exp(-squared_length * ratio * ratio / 2);
      table.push_back(greater(u32(std::lround(std::ldexp(weight, 30))), 1u));
    }
  }
  return table;
}

struct FindTangents {
  PixelMap<Rgb> image;
  Direction* tangents;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin; x < end; ++x)
      tangents[std::size_t(y) * image.width + x] = tangent_at(image, x, y);
  }
};

struct Weigh {
  PixelMap<Rgb> image;
  Graph graph;
  const u32* table;
  const Direction* tangents;
  int directions;

  FELZEN_HD u32 weight(int x, int y, int dx, int dy) const {
    if (u32(x + dx) >= u32(image.width) || u32(y + dy) >= u32(image.height)) return 0;
    const Rgb p = image.row(y)[x];
    const Rgb q = image.row(y + dy)[x + dx];
    if (p.masked() || q.masked()) return 0;
    int difference = 0;
    for (int c = 0; c < 3; ++c)
      difference += greater(p.channel(c) - q.channel(c), q.channel(c) - p.channel(c));
    return table[difference + (dx && dy ? kDifferences : 0)];
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin; x < end; ++x) {
      const u32 pixel = u32(y) * image.width + x;
      WalkNode node{};
      WalkNode mirror{};
      for (int direction = 0; direction < directions; ++direction) {
        const int dx = step_x(direction);
        const int dy = step_y(direction);
        node.weights[direction] = weight(x, y, dx, dy);
        if (!tangents || !node.weights[direction]) continue;
        const float symmetry = mirror_symmetry(
            tangents[pixel], tangents[pixel + dy * image.width + dx], {float(dx), float(dy)});
        mirror.weights[direction] = u32(double(symmetry) * node.weights[direction]);
      }
      graph.walk[pixel] = node;
      if (tangents) graph.mirror_walk[pixel] = mirror;
      graph.regions[pixel] = Node::root(!image.row(y)[x].masked());
      graph.records[pixel] = 0;
    }
  }
};

struct SumResiduals {
  WalkNode* nodes;
  int width;
  int height;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin; x < end; ++x) {
      WalkNode& node = nodes[std::size_t(y) * width + x];
      u64 sum = 0;
      for (int direction = 0; direction < kDirections; ++direction) {
        const int from_x = x - step_x(direction);
        const int from_y = y - step_y(direction);
        sum += node.weights[direction];
        if (u32(from_x) < u32(width) && u32(from_y) < u32(height))
          sum += nodes[std::size_t(from_y) * width + from_x].weights[direction];
      }
      node.residual = sum;
    }
  }
};

struct FindTotals {
  Graph graph;
  GraphBuilder::Totals* totals;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    GraphBuilder::Totals own{};
    for (u32 pixel = u32(y) * graph.width + begin; pixel < u32(y) * graph.width + end; ++pixel) {
      own.masked += graph.regions[pixel].size() == 0;
      for (u32 edge = pixel * kDirections; edge < (pixel + 1) * kDirections; ++edge) {
        if (!graph.exists(edge)) continue;
        own.greatest_entropy_gain =
            greater(own.greatest_entropy_gain, graph.entropy_gain(graph.walk, edge));
        if (graph.mirror_walk)
          own.greatest_symmetry_gain =
              greater(own.greatest_symmetry_gain, graph.entropy_gain(graph.mirror_walk, edge));
      }
    }
    atomic::raise(&totals->greatest_entropy_gain, own.greatest_entropy_gain);
    atomic::raise(&totals->greatest_symmetry_gain, own.greatest_symmetry_gain);
    if (own.masked) atomic::add(&totals->masked, own.masked);
  }
};

}  // namespace

const std::vector<XLogX::Line>& host_lines() {
  static const std::vector<XLogX::Line> kLines = XLogX::make_lines();
  return kLines;
}

GraphBuilder::GraphBuilder(Executor& executor)
    : executor_(executor),
      weight_table_(executor.space()),
      lines_(executor.space()),
      tangents_(executor.space()),
      walk_(executor.space()),
      mirror_walk_(executor.space()),
      regions_(executor.space()),
      records_(executor.space()),
      totals_(executor.space()) {}

Graph GraphBuilder::build(const PixelMap<Rgb>& image, const Settings& settings) {
  const Executor::Stage stage(executor_, "weights");
  if (tabled_sigma_ != settings.colour_sigma) {
    executor_.send(lines_, host_lines());
    executor_.send(weight_table_, weight_table(settings.colour_sigma));
    tabled_sigma_ = settings.colour_sigma;
  }
  const u32 pixels = image.pixels();
  const bool symmetric = settings.symmetry > 0;
  Graph graph{walk_.reserve(pixels),
              symmetric ? mirror_walk_.reserve(pixels) : nullptr,
              regions_.reserve(pixels),
              records_.reserve(pixels),
              {lines_.data()},
              image.width,
              pixels};
  const auto each_pixel = [&](const auto& functor) {
    for_each_span(executor_, image.width, image.height, 1, functor);
  };
  Direction* const tangents = symmetric ? tangents_.reserve(pixels) : nullptr;
  if (symmetric) each_pixel(FindTangents{image, tangents});
  each_pixel(Weigh{image, graph, weight_table_.data(), tangents, settings.connectivity / 2});
  each_pixel(SumResiduals{graph.walk, image.width, image.height});
  if (symmetric) each_pixel(SumResiduals{graph.mirror_walk, image.width, image.height});
  executor_.fill_bytes(totals_.reserve(1), 0, 1);
  each_pixel(FindTotals{graph, totals_.data()});

  const Totals totals = executor_.fetch(totals_.data());
  graph.unmasked = pixels - totals.masked;
  graph.entropy_scale = 1 / double(greater(totals.greatest_entropy_gain, u64{1}));
  graph.symmetry_scale = settings.symmetry / double(greater(totals.greatest_symmetry_gain, u64{1}));
  // An edge's gain in balance is 1 - loss / N, and at most 1 - 2 / N.
  graph.balance_scale =
      settings.balance * settings.segments / (greater(graph.unmasked, 3u) - 2) / XLogX::kUnit;
  return graph;
}

}  // namespace felzen::ers
