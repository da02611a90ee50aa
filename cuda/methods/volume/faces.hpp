#pragma once

#include <felzen/regions.hpp>

#include "cuda/core/label_map.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen::volume {

/// Which labels of a volume touch, and across how many faces, sorted. Waits.
std::vector<Adjacency> shared_faces(Executor& executor, const LabelMap& slices, int depth);

}  // namespace felzen::volume
