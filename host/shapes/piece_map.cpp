#include "host/shapes/piece_map.hpp"

#include <algorithm>

#include "cuda/primitives/components.hpp"

namespace felzen {

PieceMap::PieceMap(const ConstLabelView& labels)
    : width_(labels.width), height_(labels.height), pieces_(size()) {
  Executor executor({Device::cpu(), 1});
  i32* const packed = pieces_.data();
  ComponentFinder(executor).find({labels.data, width_, height_}, 4, {packed, &count_});
  // From the last row, since each moves further on.
  std::fill(packed + index(-1, height_), packed + size(), kOutside);
  for (int y = height_; y-- > 0;) {
    i32* const row = packed + index(0, y);
    std::memmove(row, packed + std::ptrdiff_t{y} * width_, width_ * sizeof(i32));
    row[-1] = row[width_] = kOutside;
  }
  std::fill_n(packed, pitch(), kOutside);
}

}  // namespace felzen
