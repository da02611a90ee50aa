// The constants were fitted to people's segmentations of the first 50 validation images of BSDS500.
#include "host/graph/merging/greedy.hpp"

#include <cmath>

#include "host/graph/merging/agglomeration.hpp"

namespace felzen::merging {
namespace {

double unlikeness(const Histograms& histograms, u32 a, u32 b) {
  constexpr double kWeights[descriptors::kObjectChannels] = {0.4, 1, 0.75, 4};
  double sum = 0.03;
  for (u32 channel = 0; channel < std::size(kWeights); ++channel)
    sum += kWeights[channel] * greater(1 - histograms.overlap(a, b, channel), 0.f);
  return sum;
}

double contrast(std::span<const i64> sums, double length) {
  constexpr double kWeights[descriptors::kContrasts] = {0.45, 1.1, 0.9, 0.45};
  double sum = 0;
  for (u32 i = 0; i < std::size(kWeights); ++i) sum += kWeights[i] * std::abs(double(sums[i]));
  return 5 + sum / length;
}

}  // namespace

float object_cost(const Description& regions, u32 border) {
  const auto [a, b, length] = regions.borders[border];
  const double size = reduced_area(regions.areas[a], regions.areas[b]);
  const double share = size / regions.pixels;
  const double contact = 0.13 + double(length) / std::sqrt(size);
  return float(0.17 * unlikeness(regions.histograms, a, b) *
               std::exp(0.85 * std::log(contrast(regions.border_sums[border], double(length))) +
                        0.88 * std::log(share) - 0.6 * std::log(share + 0.08) -
                        0.4 * std::log(contact)));
}

}  // namespace felzen::merging
