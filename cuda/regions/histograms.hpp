// Regions' histograms on the host, dense and sparse, and how much two of them overlap.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <felzen/memory.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

/// The bins of one channel's histogram.
inline constexpr u32 kBins = 32;

/// For each region, a histogram for each of several channels, with one total.
class Histograms {
 public:
  Histograms() = default;
  /// Takes over the memory of `counts`, of which there are `bins` per region, since histograms are
  /// most of the memory that merging needs.
  Histograms(std::span<u32> counts, std::size_t bins)
      : bins_(bins), counts_(reinterpret_cast<float*>(counts.data())), roots_(counts.size()) {
    for (u32 region = 0; region * bins < counts.size(); ++region) {
      for (u32& word : counts.subspan(region * bins, bins)) {
        const auto count = float(word);
        std::memcpy(&word, &count, sizeof count);
      }
      totals_.push_back(
          std::accumulate(counts_ + region * bins, counts_ + region * bins + kBins, 0.0));
      normalise(region);
    }
  }

  /// A copy has memory of its own.
  Histograms(const Histograms& other)
      : bins_(other.bins_),
        own_counts_(other.size()),
        roots_(other.size()),
        totals_(other.totals_) {
    counts_ = own_counts_.data();
    std::copy_n(other.counts_, size(), counts_);
    std::copy_n(other.roots_.data(), size(), roots_.data());
  }
  Histograms(Histograms&&) = default;
  Histograms& operator=(Histograms&&) = default;

  bool empty() const { return totals_.empty(); }
  void prefetch(u32 region) const {
    for (std::size_t bin = 0; bin < bins_; bin += 16)
      __builtin_prefetch(&roots_[region * bins_ + bin]);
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

  /// The mean of `overlap` over several channels from `channel` on.
  template <u32 kChannels>
  float mean_overlap(u32 a, u32 b, u32 channel) const {
    constexpr u32 kLanes = 16;
    const float* const first = &roots_[a * bins_ + std::size_t{channel} * kBins];
    const float* const second = &roots_[b * bins_ + std::size_t{channel} * kBins];
    float sums[kLanes] = {};
    for (u32 bin = 0; bin < kChannels * kBins; bin += kLanes) {
      FELZEN_SIMD
      for (u32 lane = 0; lane < kLanes; ++lane)
        sums[lane] += first[bin + lane] * second[bin + lane];
    }
    for (u32 half = kLanes / 2; half > 0; half /= 2)
      for (u32 lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
    return sums[0] / kChannels;
  }

  void join(u32 kept, u32 gone) {
    totals_[kept] += totals_[gone];
    for (std::size_t bin = 0; bin < bins_; ++bin)
      counts_[kept * bins_ + bin] += counts_[gone * bins_ + bin];
    normalise(kept);
  }

 private:
  std::size_t size() const { return totals_.size() * bins_; }
  void normalise(u32 region) {
    const auto total = float(totals_[region]);
    for (std::size_t bin = region * bins_; bin < (region + 1) * bins_; ++bin)
      roots_[bin] = std::sqrt(counts_[bin] / total);
  }

  std::size_t bins_ = 0;
  float* counts_ = nullptr;
  Buffer<float> own_counts_;
  Buffer<float> roots_;  ///< The square root of each count's share of the total.
  std::vector<double> totals_;
};

/// One region's histogram of colours. It is sparse, since a region has few of the 4096.
struct Palette {
  struct Bin {
    u32 colour;
    u32 pixels;
  };
  std::vector<Bin> bins;  ///< By ascending colour.

  /// The Bhattacharyya coefficient, times the geometric mean of the two areas.
  double overlap(const Palette& other) const {
    const bool shorter = bins.size() <= other.bins.size();
    const std::vector<Bin>& many = shorter ? other.bins : bins;
    double sum = 0;
    for (const Bin& bin : shorter ? bins : other.bins) {
      // Each search covers all bins and has no branch, so that the CPU overlaps them.
      const Bin& same = many[last_starting_by(bin.colour, u32(many.size()),
                                              [&](u32 i) { return many[i].colour; })];
      sum += std::sqrt(double(bin.pixels) * select(same.colour == bin.colour, same.pixels, 0));
    }
    return sum;
  }

  void join(const Palette& other) {
    const auto known = std::ssize(bins);
    for (const Bin& bin : other.bins) {
      const auto end = bins.begin() + known;
      const auto same = std::ranges::lower_bound(bins.begin(), end, bin.colour, {}, &Bin::colour);
      if (same != end && same->colour == bin.colour)
        same->pixels += bin.pixels;
      else
        bins.push_back(bin);
    }
    std::ranges::inplace_merge(bins, bins.begin() + known, {}, &Bin::colour);
  }
};

}  // namespace felzen
