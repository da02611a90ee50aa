#pragma once

#include <memory>

#include "cuda/regions/region_graph.hpp"
#include "cuda/regions/texture.hpp"
#include "host/graph/feature_graph.hpp"

namespace felzen::features {

/// Measures the regions of a label map and their boundaries, on the executor's device.
class Describer {
 public:
  explicit Describer(Executor& executor);
  ~Describer();

  /// Waits.
  FeatureGraph describe(const PixelMap<Lab>& image, const TextureMap& texture, const LabelMap& map,
                        u32 regions);

 private:
  Executor& executor_;
  RegionGraphBuilder graph_;
  std::unique_ptr<PairCounter> contrasts_;
  Buffer<u64> counts_;
  Buffer<u64> host_counts_;
};

}  // namespace felzen::features
