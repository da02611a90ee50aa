#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/methods/volume/grid.hpp"

namespace felzen::volume {

/// SLIC on a volume of one plane or three, which it overwrites. Waits.
void find_supervoxels(Executor& executor, const Voxels& voxels, const Slic& settings,
                      const LabelTarget& target);

}  // namespace felzen::volume
