#include "host/graph/appearance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cuda/regions/descriptors.hpp"

namespace felzen::features {

using descriptors::Appearance;

double chi_squared(std::span<const double> g, std::span<const double> h) {
  constexpr double kEmptyBinGuard = 1e-300;
  const double g_scale = 1 / std::reduce(g.begin(), g.end());
  const double h_scale = 1 / std::reduce(h.begin(), h.end());
  double sum = 0;
  for (std::size_t i = 0; i < g.size(); ++i) {
    const double a = g[i] * g_scale;
    const double b = h[i] * h_scale;
    sum += (a - b) * (a - b) / (a + b + kEmptyBinGuard);
  }
  return sum / 2;
}

double distance(const Description& regions, u32 a, u32 b) {
  const std::span<const double> g = regions.sums[a];
  const std::span<const double> h = regions.sums[b];
  double squares = 0;
  for (int i = Appearance::kColourSums; i < Appearance::kLightness; ++i) {
    const double difference = g[i] / regions.areas[a] - h[i] / regions.areas[b];
    squares += difference * difference;
  }
  const auto unlike = [&](int first, int end) {
    return chi_squared(g.subspan(first, end - first), h.subspan(first, end - first));
  };
  using enum Appearance::Range;
  return std::sqrt(squares) / Lab::kStepsPerUnit / 300 +
         0.25 * (unlike(kGreenRed, kBlueYellow) + unlike(kBlueYellow, kOrientation)) +
         0.1 * unlike(kLightness, kGreenRed) + 0.1 * unlike(kOrientation, kEnergy) +
         0.2 * unlike(kEnergy, kSums);
}

double contrast(const Description& regions, u32 border) {
  constexpr double kWeight = 1. / 3;
  const auto length = double(regions.borders[border].length);
  return kWeight * (regions.border_sums[border][0] / Appearance::kFullContrast / length);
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
