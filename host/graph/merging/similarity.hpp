// How alike two regions' histograms are.
#pragma once

#include <memory>

#include "cuda/regions/measurer.hpp"
#include "host/methods/merge_settings.hpp"

namespace felzen::merging {

class Similarity {
 public:
  virtual ~Similarity() = default;
  /// From 0 to 1.
  virtual float between(u32 a, u32 b) const = 0;
  virtual void join(u32 kept, u32 gone) = 0;
};

/// Of the regions that `measurer` last surveyed, of which there are `regions`.
std::unique_ptr<Similarity> measure_similarity(Measurer& measurer, u32 regions,
                                               const PixelMap<Rgb>& image, Descriptor descriptor);

}  // namespace felzen::merging
