#include "host/graph/merging/similarity.hpp"

#include <algorithm>
#include <utility>

#include "cuda/regions/histograms.hpp"

namespace felzen::merging {
namespace {

class PairSimilarity final : public Similarity {
 public:
  PairSimilarity(std::span<const u32> counts, bool with_sums)
      : histograms_(counts, 6), with_sums_(with_sums) {}

  float between(u32 a, u32 b) const override {
    const auto mean_from = [&](u32 channel) {
      return (histograms_.overlap(a, b, channel) + histograms_.overlap(a, b, channel + 1) +
              histograms_.overlap(a, b, channel + 2)) /
             3;
    };
    return mean_from(0) * (with_sums_ ? mean_from(3) : 1);
  }

  void join(u32 kept, u32 gone) override { histograms_.join(kept, gone); }

 private:
  Histograms histograms_;
  bool with_sums_;
};

// Sparse, since a region has few of the 4096 colours.
class ColourSimilarity final : public Similarity {
 public:
  ColourSimilarity(const std::vector<ColourCount>& counts, u32 regions)
      : bins_(regions), areas_(regions) {
    for (const ColourCount& count : counts) {
      bins_[count.region].push_back({count.colour, count.pixels});
      areas_[count.region] += count.pixels;
    }
    for (std::vector<Bin>& bins : bins_) std::ranges::sort(bins, {}, &Bin::colour);
  }

  float between(u32 a, u32 b) const override {
    if (bins_[a].size() > bins_[b].size()) std::swap(a, b);
    double sum = 0;
    auto other = bins_[b].begin();
    for (const Bin& bin : bins_[a]) {
      other = std::ranges::lower_bound(other, bins_[b].end(), bin.colour, {}, &Bin::colour);
      if (other == bins_[b].end()) break;
      if (other->colour == bin.colour) sum += std::sqrt(double(bin.pixels) * other->pixels);
    }
    return float(sum / std::sqrt(areas_[a] * areas_[b]));
  }

  void join(u32 kept, u32 gone) override {
    areas_[kept] += areas_[gone];
    std::vector<Bin>& bins = bins_[kept];
    const auto known = std::ssize(bins);
    for (const Bin& bin : std::exchange(bins_[gone], {})) {
      const auto end = bins.begin() + known;
      const auto same = std::ranges::lower_bound(bins.begin(), end, bin.colour, {}, &Bin::colour);
      if (same != end && same->colour == bin.colour)
        same->pixels += bin.pixels;
      else
        bins.push_back(bin);
    }
    std::ranges::inplace_merge(bins, bins.begin() + known, {}, &Bin::colour);
  }

 private:
  struct Bin {
    u32 colour;
    u32 pixels;
  };

  std::vector<std::vector<Bin>> bins_;
  std::vector<double> areas_;
};

}  // namespace

std::unique_ptr<Similarity> measure_similarity(Measurer& measurer, u32 regions,
                                               const PixelMap<Rgb>& image, Descriptor descriptor) {
  if (descriptor == Descriptor::colour)
    return std::make_unique<ColourSimilarity>(measurer.colour_counts(image), regions);
  return std::make_unique<PairSimilarity>(measurer.pair_histograms(image),
                                          descriptor == Descriptor::sumdiff);
}

}  // namespace felzen::merging
