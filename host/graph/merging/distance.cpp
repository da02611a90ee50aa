#include "host/graph/merging/distance.hpp"

#include <cmath>
#include <numeric>

#include "host/base/radix_sort.hpp"
#include "host/graph/merging/greedy.hpp"

namespace felzen::merging {
namespace {

double distance(const Description& regions, u32 border) {
  const auto [a, b, length] = regions.borders[border];
  double colour = 0;
  double edge = 0;
  for (int c = 0; c < 3; ++c) {
    const double apart =
        regions.sums[a][c] / regions.areas[a] - regions.sums[b][c] / regions.areas[b];
    const double step = regions.border_sums[border][c] / double(length);
    colour += apart * apart;
    edge += step * step;
  }
  return std::sqrt(std::sqrt(colour * edge));
}

}  // namespace

std::vector<float> distances(const Description& regions) {
  std::vector<float> list(regions.borders.size());
  for (u32 border = 0; border < list.size(); ++border)
    list[border] = float(distance(regions, border));
  return list;
}

double automatic_threshold(std::span<const float> distances, double alpha) {
  if (distances.empty()) return 0;
  const auto count = double(distances.size());
  const double mean = std::accumulate(distances.begin(), distances.end(), 0.0) / count;
  double squares = 0;
  for (const float distance : distances) squares += (distance - mean) * (distance - mean);
  return mean - alpha * std::sqrt(squares / count);
}

MergeTree merge_by_distance(Description leaves, double alpha, u32 min_size) {
  const std::vector<float> distance = distances(leaves);
  const double threshold = automatic_threshold(distance, alpha);
  std::vector<u32> order(distance.size());
  std::ranges::iota(order, 0);
  radix_sort(order, [&](u32 border) { return bit_cast<u32>(distance[border]); });
  // No distance is renewed, so there is no need to contract a graph.
  MergeTree tree(leaves.regions());
  std::vector<u32>& areas = leaves.areas;
  for (const u32 border : order) {
    u32 kept = tree.find(leaves.borders[border].a);
    u32 gone = tree.find(leaves.borders[border].b);
    if (areas[kept] < areas[gone]) std::swap(kept, gone);
    if (kept == gone || (distance[border] >= threshold && areas[gone] >= min_size)) continue;
    tree.join(kept, gone, distance[border]);
    areas[kept] += areas[gone];
  }
  return tree;
}

// Weighted by size as in Ward's method, or the last regions would be the most vivid specks.
float distance_cost(const Description& regions, u32 border) {
  const Adjacency& pair = regions.borders[border];
  return float(distance(regions, border) *
               std::sqrt(reduced_area(regions.areas[pair.a], regions.areas[pair.b])));
}

}  // namespace felzen::merging
