#pragma once

#include <bit>

#include <felzen/error.hpp>
#include <felzen/image.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

inline void validate_on_host(const ConstLabelView& labels) {
  validate(labels);
  if (!labels.data || labels.memory != Memory::host)
    throw InvalidInput("polygons and masks need labels in host memory");
}

/// Calls `visit(x)` where two rows differ, from the left. It mispredicts far less than a plain
/// loop.
template <class Visit>
void for_each_difference(const i32* a, const i32* b, int width, const Visit& visit) {
  constexpr int kBlock = 8;
  int x = 0;
  for (; x + kBlock <= width; x += kBlock) {
    u32 differing = 0;
    FELZEN_SIMD_WITH(reduction(| : differing))
    for (int i = 0; i < kBlock; ++i) {
      constexpr u32 kBits[kBlock] = {1, 2, 4, 8, 16, 32, 64, 128};
      differing |= kBits[i] & -u32{a[x + i] != b[x + i]};
    }
    for (; differing; differing &= differing - 1) visit(x + std::countr_zero(differing));
  }
  for (; x < width; ++x)
    if (a[x] != b[x]) visit(x);
}

}  // namespace felzen
