#include "host/graph/ants/flat.hpp"

#include <cmath>

namespace felzen::ants {

features::Partition flat_partition(const features::WeightedGraph& graph, Choice choice,
                                   features::KeyedRandom random) {
  constexpr int kMostSteps = 200;
  constexpr int kCalmSteps = 10;
  constexpr double kCalmChange = 0.001;
  constexpr double kSetback = 1.05;

  Colony colony(graph, choice);
  const auto marked = [&](u32 link) { return colony.pheromone(link) > 0; };
  features::Partition partition = graph.components(marked);
  double last = graph.normalized_cut(partition);
  for (int step = 0, calm = 0; step < kMostSteps && calm < kCalmSteps; ++step) {
    colony.step(random[step]);
    partition = graph.components(marked);
    const double cut = graph.normalized_cut(partition);
    if (cut > kSetback * last) colony.evaporate();
    calm = std::abs(cut - last) <= kCalmChange * last ? calm + 1 : 0;
    last = cut;
  }
  return partition;
}

}  // namespace felzen::ants
