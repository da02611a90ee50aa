#include "host/graph/ncut/spectral_cut.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "host/graph/ncut/spectrum.hpp"

namespace felzen::ncut {
namespace {

using features::KeyedRandom;
using features::Partition;
using features::WeightedGraph;
using Point = std::vector<double>;

constexpr int kMostIterations = 30;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Of all thresholds on the relaxed indicator, takes the one with the least normalized cut.
std::vector<u32> best_threshold(const WeightedGraph& graph, std::vector<double> indicator) {
  double total = 0;
  for (u32 node = 0; node < graph.nodes(); ++node) {
    indicator[node] /= std::sqrt(graph.degree(node));
    total += graph.degree(node);
  }
  std::vector<u32> order(graph.nodes());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](u32 node) { return indicator[node]; });
  std::vector<u32> side(graph.nodes());
  double cut = 0;
  double volume = 0;
  double least = kInfinity;
  u32 best = 0;
  for (u32 i = 0; i + 1 < graph.nodes(); ++i) {
    side[order[i]] = 1;
    volume += graph.degree(order[i]);
    for (const auto next : graph.neighbours(order[i]))
      cut += graph.links()[next.link].weight * (side[next.node] ? -1 : 1);
    if (const double value = cut / volume + cut / (total - volume); value < least) {
      least = value;
      best = i;
    }
  }
  for (u32 i = best + 1; i < graph.nodes(); ++i) side[order[i]] = 0;
  return side;
}

std::vector<Point> unit_rows(const Spectrum& spectrum) {
  std::vector<Point> rows(spectrum.vectors[0].size());
  for (std::size_t node = 0; node < rows.size(); ++node) {
    Point& row = rows[node];
    for (const std::vector<double>& vector : spectrum.vectors) row.push_back(vector[node]);
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.));
    for (double& value : row) value /= length;
  }
  return rows;
}

double squared_distance(const Point& a, const Point& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

// k-means++: each centre is a point drawn by its squared distance from the centres before it.
std::vector<Point> spread_centres(const std::vector<Point>& points, u32 count, KeyedRandom random) {
  std::vector<Point> centres;
  std::vector<double> odds(points.size(), 1);
  std::vector<double> sums(points.size());
  for (u32 i = 0; i < count; ++i) {
    std::partial_sum(odds.begin(), odds.end(), sums.begin());
    const auto drawn =
        std::upper_bound(sums.begin(), sums.end() - 1, random[i].uniform() * sums.back());
    centres.push_back(points[drawn - sums.begin()]);
    for (std::size_t p = 0; p < points.size(); ++p)
      odds[p] = std::min(i ? odds[p] : kInfinity, squared_distance(points[p], centres.back()));
  }
  return centres;
}

u32 nearest(const Point& point, const std::vector<Point>& centres) {
  u32 best = 0;
  double least = kInfinity;
  for (u32 i = 0; i < centres.size(); ++i) {
    if (const double distance = squared_distance(point, centres[i]); distance < least) {
      least = distance;
      best = i;
    }
  }
  return best;
}

std::vector<u32> k_means(const std::vector<Point>& points, u32 count, KeyedRandom random) {
  std::vector<Point> centres = spread_centres(points, count, random);
  std::vector<u32> clusters(points.size(), kNone);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    std::vector<Point> sums(count, Point(points[0].size()));
    std::vector<u32> sizes(count);
    bool changed = false;
    for (std::size_t p = 0; p < points.size(); ++p) {
      const u32 cluster = nearest(points[p], centres);
      changed |= cluster != clusters[p];
      clusters[p] = cluster;
      ++sizes[cluster];
      std::ranges::transform(sums[cluster], points[p], sums[cluster].begin(), std::plus());
    }
    if (!changed) break;
    for (u32 i = 0; i < count; ++i)
      for (std::size_t d = 0; sizes[i] && d < sums[i].size(); ++d)
        centres[i][d] = sums[i][d] / sizes[i];
  }
  return clusters;
}

}  // namespace

Partition spectral_cut(const WeightedGraph& graph, u32 clusters, KeyedRandom random) {
  if (clusters >= graph.nodes()) return graph.components([](u32) { return false; });
  Partition pieces = graph.components([](u32) { return true; });
  if (pieces.parts >= clusters) return pieces;
  const Spectrum spectrum = smallest_eigenpairs(graph, pieces, clusters);
  const std::vector<u32> cluster_of = clusters == 2
                                          ? best_threshold(graph, spectrum.vectors[1])
                                          : k_means(unit_rows(spectrum), clusters, random);
  return graph.components([&](u32 link) {
    return cluster_of[graph.links()[link].a] == cluster_of[graph.links()[link].b];
  });
}

}  // namespace felzen::ncut
