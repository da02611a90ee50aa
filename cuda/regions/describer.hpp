#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/regions/adjacency.hpp"
#include "cuda/regions/description.hpp"
#include "cuda/regions/texture.hpp"

namespace felzen {

/// Tallies descriptors of a label map's regions and borders, on the executor's device.
///
/// Each call waits, and returns a description on the host, laid out as descriptors.hpp says. Its
/// histograms are in this object's memory, and last until the next description is made.
class Describer {
 public:
  /// The labels of `map` are below `count`.
  struct Regions {
    LabelMap map;
    u32 count;
  };

  explicit Describer(Executor& executor);
  ~Describer();

  /// Areas and borders, which the other descriptions have too.
  Description outlines(const Regions& regions);
  /// Sums of L, a, b, x and y.
  Description centres(const Regions& regions, const PixelMap<Lab>& image);
  /// Sums of R, G and B, and of their steps across each border.
  Description mean_colours(const Regions& regions, const PixelMap<Rgb>& image);
  /// Palettes, of 16 levels per channel.
  Description palettes(const Regions& regions, const PixelMap<Rgb>& image);
  /// Histograms of the differences and the sums of neighbouring pixels.
  Description pixel_pairs(const Regions& regions, const PixelMap<Rgb>& image);
  /// Histograms of colour and gradient, and sums of contrasts across each border.
  Description objects(const Regions& regions, const PixelMap<Lab>& image);
  /// Sums that count colours and Gabor responses, and a sum of contrast across each border.
  Description appearance(const Regions& regions, const PixelMap<Lab>& image,
                         const features::TextureMap& texture);

  /// How many of each region's pixels bear each marker.
  Sums markers(const Regions& regions, const Source& markers);

 private:
  template <class Count>
  Sums per_region(const Regions& regions, u32 columns, const Count& count);
  template <class Count>
  Sums per_border(const Regions& regions, std::span<const Adjacency> borders, u32 columns,
                  u32 directed, const Count& count);
  template <class Count>
  Histograms histograms(const Regions& regions, u32 channels, const Count& count);

  Executor& executor_;
  AdjacencyFinder adjacency_;
  std::unique_ptr<PairCounter> colours_;
  Buffer<u32> counts_;
  Buffer<u32> host_counts_;
  Buffer<u64> sums_;
  Buffer<u32> border_index_;
};

}  // namespace felzen
