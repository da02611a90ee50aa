#include "host/graph/merging/object_cost.hpp"

#include <cmath>

#include "host/graph/merging/greedy.hpp"

namespace felzen::merging {
namespace {

using descriptors::Objects;

constexpr float kWeights[] = {
#include "host/graph/merging/object_weights.inc"
};

constexpr float kSmallShare = 0.002f;
/// Puts the default cost of 1 a little finer than people draw, since a lost object is the worse
/// fault.
constexpr float kScale = 5;

}  // namespace

ObjectCost::Model::Weights ObjectCost::fitted() { return kWeights; }

ObjectCost::ObjectCost(const Description& leaves, const Objects& descriptor, Model::Weights weights)
    : weights_(weights),
      pixels_per_cell_(descriptor.cues.pixels_per_cell),
      height_(float(descriptor.image.height)) {
  double energy = 0;
  for (u32 leaf = 0; leaf < leaves.regions(); ++leaf) energy += leaves.sums[leaf][Objects::kEnergy];
  mean_energy_ = float(energy / greater(leaves.pixels, 1u));
}

FELZEN_VECTORISED ObjectCost::Model::Inputs ObjectCost::features(const Description& regions,
                                                                 u32 border) const {
  const auto [a, b, crossings] = regions.borders[border];
  const auto length = float(crossings);
  const auto smaller = float(lesser(regions.areas[a], regions.areas[b]));
  const auto larger = float(greater(regions.areas[a], regions.areas[b]));
  float first[Objects::kSums];
  float second[Objects::kSums];
  for (int i = 0; i < Objects::kSums; ++i) {
    first[i] = float(regions.sums[a][i]) / float(regions.areas[a]);
    second[i] = float(regions.sums[b][i]) / float(regions.areas[b]);
  }
  float means[Objects::kBorderSums];
  for (u32 i = 0; i < Objects::kBorderSums; ++i)
    means[i] = std::abs(float(regions.border_sums[border][i]) / length);
  const auto apart = [&](int sum) { return std::abs(first[sum] - second[sum]); };
  const auto vividness = [](const float* mean) {
    return std::abs(mean[Objects::kA] - 512) + std::abs(mean[Objects::kB] - 512);
  };

  // Each is taken as a logarithm, so the constants say below what size it stops mattering.
  Model::Inputs inputs{
      smaller / pixels_per_cell_ + 4,
      larger / pixels_per_cell_ + 4,
      length / std::sqrt(pixels_per_cell_) + 1,
      length / std::sqrt(smaller) + 0.1f,
      apart(Objects::kL) + 4,
      apart(Objects::kA) + apart(Objects::kB) + 2,
      lesser(first[Objects::kEnergy], second[Objects::kEnergy]) + 8,
      greater(first[Objects::kEnergy], second[Objects::kEnergy]) + 8,
      lesser(first[Objects::kL], second[Objects::kL]) + 32,
      vividness(first) + vividness(second) + 16,
      (first[Objects::kRow] + second[Objects::kRow]) / height_ + 2,
      mean_energy_ + 8,
      means[Objects::kDirection] + 0.5f,
      means[Objects::kDirection + 1] + 0.5f,
  };
  float* next = &inputs[14];
  for (u32 channel = 0; channel < Objects::kChannels; ++channel)
    *next++ = greater(1 - regions.histograms.overlap(a, b, channel), 0.f) + 0.01f;
  for (u32 level = 0; level < Cues::kLevels; ++level) {
    const float* const steps = means + level * Objects::kSteps;
    const float* const contrasts = means + Objects::kDirected + level * Objects::kContrasts;
    *next++ = steps[Objects::kLightStep] + 4;
    *next++ = steps[Objects::kGreenRedStep] + steps[Objects::kBlueYellowStep] + 2;
    *next++ = steps[Objects::kEnergyStep] + 4;
    *next++ = contrasts[Objects::kLight] + 4;
    *next++ = contrasts[Objects::kChroma] + 2;
    *next++ = contrasts[Objects::kQuieterSide] + 8;
  }
  for (float& input : inputs) input = rough_log(input);
  return inputs;
}

// A sliver along an outline belongs to neither side, so the odds alone would keep it to the end.
float ObjectCost::operator()(const Description& regions, u32 border) const {
  const Adjacency& pair = regions.borders[border];
  const auto share =
      float(reduced_area(regions.areas[pair.a], regions.areas[pair.b]) / regions.pixels);
  return kScale * rough_exp(Model::apply(weights_, features(regions, border))) * share /
         (share + kSmallShare);
}

}  // namespace felzen::merging
