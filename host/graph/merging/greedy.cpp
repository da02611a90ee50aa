#include "host/graph/merging/greedy.hpp"

#include <cmath>
#include <queue>

#include "cuda/core/edge.hpp"
#include "cuda/regions/descriptors.hpp"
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

// The constants were fitted to people's segmentations of the first 50 validation images of BSDS500.
float object_cost(const Description& regions, u32 border) {
  constexpr double kChannelWeights[descriptors::Objects::kChannels] = {0.4, 1, 0.75, 4};
  constexpr double kContrastWeights[descriptors::Objects::kBorderSums] = {0.45, 1.1, 0.9, 0.45};
  const auto [a, b, length] = regions.borders[border];
  double unlikeness = 0.03;
  for (u32 channel = 0; const double weight : kChannelWeights)
    unlikeness += weight * greater(1 - regions.histograms.overlap(a, b, channel++), 0.f);
  double steps = 0;
  for (u32 i = 0; const double weight : kContrastWeights)
    steps += weight * std::abs(regions.border_sums[border][i++]);
  const double contrast = 5 + steps / double(length);
  const double size = reduced_area(regions.areas[a], regions.areas[b]);
  const double share = size / regions.pixels;
  const double contact = 0.13 + double(length) / std::sqrt(size);
  return float(0.17 * unlikeness *
               std::exp(0.85 * std::log(contrast) + 0.88 * std::log(share) -
                        0.6 * std::log(share + 0.08) - 0.4 * std::log(contact)));
}

}  // namespace felzen::merging
