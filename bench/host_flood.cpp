#include "bench/host_flood.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include <felzen/memory.hpp>
#include "bench/host_team.hpp"

namespace felzen::bench {
namespace {

template <class Rule>
void sweep_remainder(const flood::Graph& graph, Forest forest, Rule rule) {
  std::vector<Edge> edges;
  for (u32 id = 0; id < graph.edge_ids(); ++id)
    if (const Edge edge = flood::remaining_edge(graph, forest, rule, id); edge.key != kNoKey)
      edges.push_back(edge);
  std::ranges::sort(edges, {}, &Edge::key);
  for (const Edge& edge : edges) forest.visit(rule, edge.a, edge.b, key_bits(edge.key));
}

template <class Rule>
void run_pass(const flood::Graph& graph, const flood::State& state, Rule rule, HostRun run,
              Flooded& result) {
  const int index = Rule::kFreezes ? 0 : 1;
  std::barrier<> barrier(run.threads);
  std::vector<std::jthread> members;
  members.reserve(run.threads);
  for (int rank = 0; rank < run.threads; ++rank) {
    members.emplace_back([&, rank] {
      HostTeam team(rank, run.threads, graph.nodes, barrier, result.work[index]);
      flood::Pass<Rule, HostTeam> pass(team, graph, state, rule, run.schedule);
      const bool finished = pass.run();
      team.once([&] {
        result.rounds[index] = pass.rounds();
        result.handed_over[index] = !finished;
      });
    });
  }
  members.clear();
  if (result.handed_over[index]) sweep_remainder(graph, state.forest(), rule);
}

Flooded flood_graph(const flood::Graph& graph, flood::Capacity capacity, float k,
                    const Options& options, HostRun run) {
  if (run.buckets) capacity.buckets = run.buckets;
  flood::Carver measure(nullptr);
  flood::carve_state(measure, capacity, 0);
  Buffer<u8> memory;
  std::memset(memory.reserve(measure.end()), 0xcd, measure.end());
  flood::Carver carver(memory.data());
  const flood::State state = flood::carve_state(carver, capacity, 0);
  std::fill_n(state.buckets, capacity.buckets, flood::Bucket{});

  Flooded result{.state_bytes = measure.end()};
  run_pass(graph, state, MainRule{k}, run, result);
  run_pass(graph, state, SizeRule{u32(options.min_size)}, run, result);
  for (u32 image = 0; image < std::max(graph.grid_count, 1u); ++image) {
    const u32 first = graph.is_grid() ? graph.grids[image].first_pixel : 0;
    Labels roots(graph.is_grid() ? graph.grids[image].pixels() : graph.nodes);
    for (u32 i = 0; i < roots.size(); ++i)
      roots[i] = graph.masked(first + i) ? -1 : i32(state.forest().root(first + i));
    result.labels.push_back(roots);
  }
  return result;
}

void fill_weights(const ImageView& image, const Options& options, const flood::Grid& grid,
                  const flood::Graph& graph) {
  const int width = image.width;
  const ValueRange range =
      image.range.kind == ValueRange::Kind::given ? image.range : ValueRange::between(0, 255);
  for (const WeightedEdge& edge : reference::edges(image, range, options)) {
    int direction = 0;
    while (step_x(direction) != edge.b % width - edge.a % width ||
           step_y(direction) != edge.b / width - edge.a / width)
      ++direction;
    graph.weight(grid.first_pixel + edge.a, direction) = weight_bits(edge.weight);
  }
  for (int p = 0; p < image.pixels(); ++p)
    if (reference::is_masked(image, p % width, p / width))
      graph.weight(grid.first_pixel + p, 0) = flood::kMaskedPixel;
}

}  // namespace

Flooded flood_on_host(std::span<const ImageView> images, const Options& options, HostRun run) {
  flood::Graph graph{};
  std::vector<flood::Grid> grids;
  for (const ImageView& image : images) grids.push_back(graph.add_grid(image.width, image.height));
  std::vector<u32> weights(std::size_t{graph.nodes} * kDirections, kAbsentWeight);
  graph.grids = grids.data();
  graph.directions = options.connectivity / 2;
  graph.weights = weights.data();
  for (std::size_t i = 0; i < images.size(); ++i) fill_weights(images[i], options, grids[i], graph);
  const bool strict = options.convention == Convention::scikit_image && options.k == 0;
  return flood_graph(graph, flood::Capacity::for_grids(graph.nodes),
                     strict ? MainRule::kJoinsNothing : options.k, options, run);
}

Flooded flood_on_host(const GraphView& graph, const Options& options, HostRun run) {
  return flood_graph(flood::Graph::of_list(graph.nodes, graph.edges),
                     flood::Capacity::for_list(graph.nodes, graph.edges.size()), options.k, options,
                     run);
}

}  // namespace felzen::bench
