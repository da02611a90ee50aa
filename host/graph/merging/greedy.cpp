#include "host/graph/merging/greedy.hpp"

#include <queue>

#include "cuda/core/edge.hpp"
#include "host/graph/region_graph.hpp"

namespace felzen::merging {

MergeTree merge_greedily(Description leaves, const Cost& cost, Cut stop,
                         const std::function<bool(u32 region)>& permits) {
  std::vector<u32> priced_areas = leaves.areas;
  std::vector<u32> prices(leaves.borders.size());  // The bits of each border's latest cost.
  RegionGraph graph(std::move(leaves));
  std::priority_queue<EdgeKey, std::vector<EdgeKey>, std::greater<>> offers;
  const auto price = [&](u32 border) {
    prices[border] = bit_cast<u32>(cost(graph.description(), border));
    offers.push(make_key(prices[border], border));
  };
  for (u32 border = 0; border < prices.size(); ++border) price(border);

  while (graph.tree().regions() > stop.regions && !offers.empty()) {
    const EdgeKey offer = offers.top();
    offers.pop();
    if (prices[key_id(offer)] != key_bits(offer) || !graph.is_open(key_id(offer))) continue;
    if (key_weight(offer) > stop.cost) break;
    const Adjacency pair = graph.border(key_id(offer));
    if (permits && !permits(pair.a)) continue;
    const auto [region, inherited] = graph.join(pair.a, pair.b, key_weight(offer));
    // Pricing every border after every merge would be quadratic around a large background.
    const u32 area = graph.description().areas[region];
    const bool grown = area - priced_areas[region] > priced_areas[region] / 8;
    if (grown) priced_areas[region] = area;
    for (const u32 border : grown ? graph.borders_of(region) : inherited) price(border);
  }
  return std::move(graph).tree();
}

}  // namespace felzen::merging
