#include "host/graph/weighted_graph.hpp"

#include <numeric>
#include <utility>

namespace felzen::features {

WeightedGraph::WeightedGraph(u32 nodes, std::vector<Link> links)
    : links_(std::move(links)),
      degrees_(nodes),
      starts_(nodes + 1),
      neighbours_(2 * links_.size()) {
  for (const Link& link : links_) {
    for (const u32 end : {link.a, link.b}) {
      degrees_[end] += link.weight;
      ++starts_[end];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto i = u32(links_.size()); i-- > 0;) {
    neighbours_[--starts_[links_[i].a]] = {links_[i].b, i};
    neighbours_[--starts_[links_[i].b]] = {links_[i].a, i};
  }
}

double WeightedGraph::normalized_cut(const Partition& partition) const {
  const std::vector<i32>& part_of = partition.part_of;
  std::vector<double> volumes(partition.parts);
  for (u32 node = 0; node < nodes(); ++node) volumes[part_of[node]] += degrees_[node];
  double sum = 0;
  for (const Link& link : links_)
    if (part_of[link.a] != part_of[link.b])
      sum += link.weight / volumes[part_of[link.a]] + link.weight / volumes[part_of[link.b]];
  return sum;
}

}  // namespace felzen::features
