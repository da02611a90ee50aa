#pragma once

#include "cuda/image/pixel_reader.hpp"

namespace felzen::volume {

enum Axis { kZ, kY, kX, kAxes };

/// A volume's levels, as planes of slices that lie one below the other.
struct Voxels {
  Planes planes;
  int lengths[kAxes];
  float spacing[kAxes];  ///< The least is 1.

  FELZEN_HD std::ptrdiff_t stride(int axis) const {
    return axis == kX ? 1 : std::ptrdiff_t{lengths[kX]} * (axis == kY ? 1 : lengths[kY]);
  }
};

}  // namespace felzen::volume
