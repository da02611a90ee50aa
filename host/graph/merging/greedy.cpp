#include "host/graph/merging/greedy.hpp"

#include <cmath>
#include <numeric>

#include "cuda/regions/histograms.hpp"
#include "host/graph/merging/agglomeration.hpp"

namespace felzen::merging {
namespace {

// The constants were fitted to people's segmentations of the first 50 validation images of BSDS500.
class ObjectCost final : public CostModel {
 public:
  ObjectCost(const RegionGraph& graph, Appearance appearance)
      : histograms_(appearance.histograms, Appearance::kChannels),
        contrasts_(std::move(appearance.contrasts)),
        areas_(graph.areas.begin(), graph.areas.end()),
        pixels_(std::accumulate(graph.areas.begin(), graph.areas.end(), 0.0)) {
    for (const Adjacency& border : graph.borders) lengths_.push_back(double(border.length));
  }

  float cost(u32 border, u32 a, u32 b) const override {
    const double size = areas_[a] * areas_[b] / (areas_[a] + areas_[b]);
    const double share = size / pixels_;
    const double contact = 0.13 + lengths_[border] / std::sqrt(size);
    return float(0.17 * unlikeness(a, b) *
                 std::exp(0.85 * std::log(contrast(border)) + 0.88 * std::log(share) -
                          0.6 * std::log(share + 0.08) - 0.4 * std::log(contact)));
  }

  void join_regions(u32 kept, u32 gone) override {
    areas_[kept] += areas_[gone];
    histograms_.join(kept, gone);
  }

  void join_borders(u32 kept, u32 gone, bool reversed) override {
    lengths_[kept] += lengths_[gone];
    i64* const to = &contrasts_[std::size_t{kept} * Appearance::kContrasts];
    const i64* const from = &contrasts_[std::size_t{gone} * Appearance::kContrasts];
    for (int i = 0; i < Appearance::kContrasts; ++i)
      to[i] += reversed && i == Appearance::kStep ? -from[i] : from[i];
  }

 private:
  double unlikeness(u32 a, u32 b) const {
    constexpr double kWeights[Appearance::kChannels] = {0.4, 1, 0.75, 4};
    double sum = 0.03;
    for (u32 channel = 0; channel < Appearance::kChannels; ++channel)
      sum += kWeights[channel] * greater(1 - histograms_.overlap(a, b, channel), 0.f);
    return sum;
  }

  double contrast(u32 border) const {
    constexpr double kWeights[Appearance::kContrasts] = {0.45, 1.1, 0.9, 0.45};
    const i64* const sums = &contrasts_[std::size_t{border} * Appearance::kContrasts];
    double sum = 0;
    for (int i = 0; i < Appearance::kContrasts; ++i) sum += kWeights[i] * std::abs(double(sums[i]));
    return 5 + sum / lengths_[border];
  }

  Histograms histograms_;
  std::vector<i64> contrasts_;
  std::vector<double> areas_;
  std::vector<double> lengths_;
  double pixels_;
};

}  // namespace

std::vector<i32> merge_greedily(const RegionGraph& graph, Appearance appearance, u32 target,
                                double limit) {
  ObjectCost model(graph, std::move(appearance));
  return agglomerate(graph, model, target, limit);
}

}  // namespace felzen::merging
