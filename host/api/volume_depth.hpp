#pragma once

#include <felzen/error.hpp>

namespace felzen {

/// A volume is held as one image of `rows` rows, with each slice below the one before.
inline void check_depth(int rows, int depth) {
  if (depth < 1 || rows % depth != 0)
    throw InvalidInput("a volume's rows must be a multiple of its depth");
}

}  // namespace felzen
