// What the merging rules need to know of the pixels, summed per region and per border.
#pragma once

#include <memory>
#include <vector>

#include "cuda/image/pixel_reader.hpp"
#include "cuda/regions/region_graph.hpp"

namespace felzen {

class PairCounter;

namespace merging {

/// The bins of one channel's histogram.
inline constexpr u32 kBins = 32;

struct ColourSums {
  std::vector<i64> regions;  ///< R, G and B of each.
  std::vector<i64> borders;  ///< R, G and B on the side of b, less those on the side of a.
};

struct ColourCount {
  u32 region;
  u32 colour;  ///< 16 levels per channel.
  u32 pixels;
};

struct Appearance {
  enum Channel { kLightness, kRedGreen, kYellowBlue, kTexture, kChannels };
  /// Across a border: the step in L from a to b, its magnitude, and that of the step in colour,
  /// all between pixels 3 apart; and the last again between pixels 9 apart.
  enum Contrast { kStep, kLight, kChroma, kFarChroma, kContrasts };
  std::span<const u32> histograms;  ///< `kBins` per channel of each region.
  std::vector<i64> contrasts;       ///< Of each border, in Lab steps.
};

/// Each call waits, and returns its sums on the host. A span lasts until the next call.
class Measurer {
 public:
  explicit Measurer(Executor& executor);
  ~Measurer();

  /// Sets the regions that the other calls measure. Labels are below `regions`.
  const RegionGraph& survey(const LabelMap& map, u32 regions);

  ColourSums colour_sums(const PixelMap<Rgb>& image);
  /// Per region: the differences of neighbouring pixels in R, G and B, then their sums.
  std::span<const u32> pair_histograms(const PixelMap<Rgb>& image);
  /// In any order.
  std::vector<ColourCount> colour_counts(const PixelMap<Rgb>& image);
  Appearance appearance(const PixelMap<Lab>& image);

  /// Per region: pixels marked background, marked object, and of any value that is no `Marker`.
  static constexpr u32 kMarkerKinds = 3;
  std::span<const u32> marker_counts(const Source& markers);

 private:
  template <class Count>
  std::span<const u32> per_region(u32 bins, const Count& count);
  template <class Count>
  std::vector<i64> per_border(u32 bins, const Count& count);
  std::vector<i64> fetch_signed(const u64* sums, std::size_t count);

  Executor& executor_;
  RegionGraphBuilder builder_;
  std::unique_ptr<PairCounter> colours_;
  LabelMap map_{};
  RegionGraph graph_;
  Buffer<u32> counts_;
  Buffer<u32> host_counts_;
  Buffer<u64> sums_;
  Buffer<u32> border_index_;
};

}  // namespace merging
}  // namespace felzen
