#include "host/graph/appearance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cuda/core/colour.hpp"

namespace felzen::features {

using namespace descriptors;

double chi_squared(std::span<const i64> g, std::span<const i64> h) {
  constexpr double kEmptyBinGuard = 1e-300;
  const double g_scale = 1 / double(std::reduce(g.begin(), g.end()));
  const double h_scale = 1 / double(std::reduce(h.begin(), h.end()));
  double sum = 0;
  for (std::size_t i = 0; i < g.size(); ++i) {
    const double a = double(g[i]) * g_scale;
    const double b = double(h[i]) * h_scale;
    sum += (a - b) * (a - b) / (a + b + kEmptyBinGuard);
  }
  return sum / 2;
}

double distance(const Description& regions, u32 a, u32 b) {
  const std::span<const i64> g = regions.sums[a];
  const std::span<const i64> h = regions.sums[b];
  double squares = 0;
  for (int i = kColourSums.first; i < kColourSums.end(); ++i) {
    const double difference = double(g[i]) / regions.areas[a] - double(h[i]) / regions.areas[b];
    squares += difference * difference;
  }
  const auto unlike = [&](Bins bins) {
    return chi_squared(g.subspan(bins.first, bins.count), h.subspan(bins.first, bins.count));
  };
  return std::sqrt(squares) / Lab::kStepsPerUnit / 300 +
         0.25 * (unlike(kGreenRed) + unlike(kBlueYellow)) + 0.1 * unlike(kLightness) +
         0.1 * unlike(kOrientation) + 0.2 * unlike(kEnergy);
}

double contrast(const Description& regions, u32 border) {
  constexpr double kWeight = 1. / 3;
  const auto length = double(regions.borders[border].length);
  return kWeight * (double(regions.border_sums[border][0]) / kFullContrast / length);
}

// The limit keeps the lightest link well above the rounding of a sum of weights.
double similarity(double distance, double softness) {
  return std::exp(-std::min(distance, 1.) / softness);
}

WeightedGraph similarities(const Description& regions, double softness) {
  std::vector<Link> links;
  links.reserve(regions.borders.size());
  for (const auto [a, b, length] : regions.borders) {
    const double apart = distance(regions, a, b) + contrast(regions, u32(links.size()));
    links.push_back({u32(a), u32(b), similarity(apart, softness)});
  }
  return {regions.regions(), std::move(links)};
}

}  // namespace felzen::features
