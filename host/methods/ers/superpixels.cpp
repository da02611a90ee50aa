#include "host/methods/ers/superpixels.hpp"

#include "host/methods/ers/serial_greedy.hpp"

namespace felzen::ers {

Superpixels::Superpixels(Executor& executor, int most_rounds)
    : executor_(executor),
      most_rounds_(most_rounds),
      builder_(executor),
      parallel_(executor),
      renumberer_(executor) {}

void Superpixels::run(const PixelMap<Rgb>& image, const Settings& settings,
                      const LabelTarget& target) {
  const Graph graph = builder_.build(image, settings);
  bool finished = true;
  {
    const Executor::Stage stage(executor_, "greedy");
    if (executor_.on_gpu())
      finished = parallel_.choose(graph, settings.segments, most_rounds_, target.labels);
    else
      choose_serially(graph, settings.segments, target.labels);
  }
  if (!finished) choose_on_host(builder_.build(image, settings), settings.segments, target.labels);
  renumberer_.number(target.labels, graph.pixels, graph.pixels, target);
}

void Superpixels::choose_on_host(Graph graph, u32 segments, i32* roots) {
  std::vector<WalkNode> walk = executor_.fetch(graph.walk, graph.pixels);
  std::vector<WalkNode> mirror_walk;
  if (graph.mirror_walk) {
    mirror_walk = executor_.fetch(graph.mirror_walk, graph.pixels);
    graph.mirror_walk = mirror_walk.data();
  }
  std::vector<Node> regions = executor_.fetch(graph.regions, graph.pixels);
  graph.walk = walk.data();
  graph.regions = regions.data();
  graph.x_log_x = {host_lines().data()};
  std::vector<i32> host_roots(graph.pixels);
  choose_serially(graph, segments, host_roots.data());
  executor_.copy(roots, host_roots.data(), graph.pixels);
  executor_.wait();
}

}  // namespace felzen::ers
