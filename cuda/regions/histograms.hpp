#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "cuda/regions/measurer.hpp"

namespace felzen::merging {

/// For each region, a histogram of `kBins` for each of several channels, with one total.
class Histograms {
 public:
  Histograms(std::span<const u32> counts, u32 channels)
      : bins_(std::size_t{channels} * kBins),
        counts_(counts.size()),
        roots_(counts.size()),
        totals_(counts.size() / bins_) {
    for (u32 region = 0; region < totals_.size(); ++region) {
      float* const first = &counts_[region * bins_];
      std::copy_n(&counts[region * bins_], bins_, first);
      totals_[region] = std::accumulate(first, first + kBins, 0.0);
      normalise(region);
    }
  }

  /// The Bhattacharyya coefficient: 1 for equal histograms, and 0 for disjoint ones.
  float overlap(u32 a, u32 b, u32 channel) const {
    // A fixed tree of sums, which vectorises and rounds alike everywhere.
    constexpr u32 kLanes = 4;
    const float* const first = &roots_[a * bins_ + std::size_t{channel} * kBins];
    const float* const second = &roots_[b * bins_ + std::size_t{channel} * kBins];
    float sums[kLanes] = {};
    for (u32 bin = 0; bin < kBins; bin += kLanes)
      for (u32 lane = 0; lane < kLanes; ++lane)
        sums[lane] += first[bin + lane] * second[bin + lane];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }

  void join(u32 kept, u32 gone) {
    totals_[kept] += totals_[gone];
    for (std::size_t bin = 0; bin < bins_; ++bin)
      counts_[kept * bins_ + bin] += counts_[gone * bins_ + bin];
    normalise(kept);
  }

 private:
  void normalise(u32 region) {
    const auto total = float(totals_[region]);
    for (std::size_t bin = region * bins_; bin < (region + 1) * bins_; ++bin)
      roots_[bin] = std::sqrt(counts_[bin] / total);
  }

  std::size_t bins_;
  Buffer<float> counts_;
  Buffer<float> roots_;
  std::vector<double> totals_;
};

}  // namespace felzen::merging
