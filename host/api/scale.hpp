#pragma once

#include <felzen/options.hpp>

#include "cuda/core/forest.hpp"

namespace felzen {

/// k as the engines take it. scikit-image compares strictly, so that at 0 not even equal pixels
/// join.
inline float scale_of(float k, Convention convention) {
  return k == 0 && convention == Convention::scikit_image ? MainRule::kJoinsNothing : k;
}

}  // namespace felzen
