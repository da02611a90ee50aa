#include "cuda/regions/appearance.hpp"

#include <cmath>
#include <numeric>

#include "cuda/core/colour.hpp"

namespace felzen::features {

Appearance& Appearance::operator+=(const Appearance& other) {
  area += other.area;
  for (int i = 0; i < kCounts; ++i) counts[i] += other.counts[i];
  return *this;
}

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

double distance(const Appearance& a, const Appearance& b) {
  double squares = 0;
  for (int i = 0; i < kColourSums.count; ++i) {
    const double difference = a[kColourSums][i] / a.area - b[kColourSums][i] / b.area;
    squares += difference * difference;
  }
  const auto unlike = [&](Bins bins) { return chi_squared(a[bins], b[bins]); };
  return std::sqrt(squares) / Lab::kStepsPerUnit / 300 +
         0.25 * (unlike(kGreenRed) + unlike(kBlueYellow)) + 0.1 * unlike(kLightness) +
         0.1 * unlike(kOrientation) + 0.2 * unlike(kEnergy);
}

}  // namespace felzen::features
