#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/methods/volume/grid.hpp"

namespace felzen::volume {

struct Clusters {
  u32 count;
  double mean_size;
};

/// SLIC's k-means, on one plane or three, which it overwrites. Each voxel's entry in `clusters`
/// becomes twice its cluster's number, plus 1 in odd slices, so that slices never seem to touch.
/// Waits.
Clusters cluster_voxels(Executor& executor, const Voxels& voxels, const Slic& settings,
                        i32* clusters);

struct Parts {
  std::vector<u32> areas;
  std::vector<i32> clusters;
};

/// Of the `count` parts of clusters that `parts` numbers. Waits.
Parts measure_parts(Executor& executor, const LabelMap& parts, u32 count, const LabelMap& clusters);

}  // namespace felzen::volume
