// Regions' histograms on the host, dense and sparse, and how much two of them overlap.
#pragma once

#include <span>
#include <vector>

#include <felzen/memory.hpp>

#include "cuda/regions/descriptors.hpp"

namespace felzen {

/// For each region, a histogram of `kBins` for each of several channels, with one total.
class Histograms {
 public:
  Histograms() = default;
  /// Works in the memory of `counts`, which is most of what merging needs.
  Histograms(std::span<u32> counts, u32 channels);

  bool empty() const { return totals_.empty(); }
  void join(u32 kept, u32 gone);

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

 private:
  static constexpr u32 kBins = descriptors::kBins;

  void normalise(u32 region);

  std::size_t bins_ = 0;
  float* counts_ = nullptr;
  Buffer<float> roots_;  ///< The square root of each count's share of the total.
  std::vector<double> totals_;
};

/// One region's histogram of colours. It is sparse, since a region has few of the 4096.
class Palette {
 public:
  /// Colours must come in ascending order.
  void append(u32 colour, u32 pixels) { bins_.push_back({colour, pixels}); }
  void join(Palette other);
  /// The Bhattacharyya coefficient, times the geometric mean of the two areas.
  double overlap(const Palette& other) const;

 private:
  struct Bin {
    u32 colour;
    u32 pixels;
  };

  std::vector<Bin> bins_;
};

}  // namespace felzen
