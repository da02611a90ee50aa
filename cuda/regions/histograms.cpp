#include "cuda/regions/histograms.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace felzen {

Histograms::Histograms(std::span<u32> counts, u32 channels)
    : bins_(std::size_t{channels} * kBins),
      counts_(reinterpret_cast<float*>(counts.data())),
      roots_(counts.size()),
      totals_(counts.size() / bins_) {
  for (u32 region = 0; region < totals_.size(); ++region) {
    for (u32& word : counts.subspan(region * bins_, bins_)) {
      const auto count = float(word);
      std::memcpy(&word, &count, sizeof count);
    }
    totals_[region] =
        std::accumulate(&counts_[region * bins_], &counts_[region * bins_ + kBins], 0.0);
    normalise(region);
  }
}

void Histograms::join(u32 kept, u32 gone) {
  totals_[kept] += totals_[gone];
  for (std::size_t bin = 0; bin < bins_; ++bin)
    counts_[kept * bins_ + bin] += counts_[gone * bins_ + bin];
  normalise(kept);
}

void Histograms::normalise(u32 region) {
  const auto total = float(totals_[region]);
  for (std::size_t bin = region * bins_; bin < (region + 1) * bins_; ++bin)
    roots_[bin] = std::sqrt(counts_[bin] / total);
}

void Palette::join(Palette other) {
  const auto known = std::ssize(bins_);
  for (const Bin& bin : other.bins_) {
    const auto end = bins_.begin() + known;
    const auto same = std::ranges::lower_bound(bins_.begin(), end, bin.colour, {}, &Bin::colour);
    if (same != end && same->colour == bin.colour)
      same->pixels += bin.pixels;
    else
      bins_.push_back(bin);
  }
  std::ranges::inplace_merge(bins_, bins_.begin() + known, {}, &Bin::colour);
}

double Palette::overlap(const Palette& other) const {
  const bool shorter = bins_.size() <= other.bins_.size();
  const std::vector<Bin>& many = shorter ? other.bins_ : bins_;
  double sum = 0;
  auto same = many.begin();
  for (const Bin& bin : shorter ? bins_ : other.bins_) {
    same = std::ranges::lower_bound(same, many.end(), bin.colour, {}, &Bin::colour);
    if (same == many.end()) break;
    if (same->colour == bin.colour) sum += std::sqrt(double(bin.pixels) * same->pixels);
  }
  return sum;
}

}  // namespace felzen
