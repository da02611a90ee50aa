#include "host/methods/ers/superpixels.hpp"

#include "host/methods/ers/tiled_greedy.hpp"

namespace felzen::ers {

Superpixels::Superpixels(Executor& executor, int most_rounds)
    : executor_(executor),
      most_rounds_(most_rounds),
      builder_(executor),
      parallel_(executor),
      cut_(executor),
      renumberer_(executor) {}

void Superpixels::run(const PixelMap<Rgb>& image, const Settings& settings,
                      const LabelTarget& target) {
  const Graph graph = builder_.build(image, settings);
  bool finished = true;
  {
    const Executor::Stage stage(executor_, "greedy");
    if (executor_.on_gpu())
      finished = parallel_.choose_all(graph, most_rounds_);
    else
      choose_by_tiles(graph, settings.segments, executor_.pool());
  }
  if (!finished) choose_on_host(builder_.build(image, settings), settings.segments);
  cut_.run(graph, settings.segments, target.labels);
  renumberer_.number(target.labels, graph.pixels, graph.pixels, target);
}

void Superpixels::choose_on_host(const Graph& graph, u32 segments) {
  std::vector<WalkNode> walk = executor_.fetch(graph.walk, graph.pixels);
  std::vector<WalkNode> mirror_walk =
      executor_.fetch(graph.mirror_walk, graph.mirror_walk ? graph.pixels : 0);
  std::vector<Node> regions = executor_.fetch(graph.regions, graph.pixels);
  std::vector<u64> records(graph.pixels);
  Graph on_host = graph;
  on_host.walk = walk.data();
  if (graph.mirror_walk) on_host.mirror_walk = mirror_walk.data();
  on_host.regions = regions.data();
  on_host.records = records.data();
  on_host.x_log_x = {host_lines().data()};
  choose_by_tiles(on_host, segments, executor_.pool());
  executor_.copy(graph.regions, regions.data(), graph.pixels);
  executor_.copy(graph.records, records.data(), graph.pixels);
  executor_.wait();
}

}  // namespace felzen::ers
