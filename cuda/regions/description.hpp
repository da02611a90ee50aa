#pragma once

#include <span>
#include <utility>
#include <vector>

#include <felzen/proposals.hpp>
#include <felzen/regions.hpp>

#include "cuda/regions/histograms.hpp"

namespace felzen {

/// A row of whole numbers for each region, or for each border. Doubles add them exactly.
struct Sums {
  std::vector<double> cells;
  std::size_t columns = 0;
  /// This many of a border's first columns are steps from its region a to its region b.
  std::size_t directed = 0;

  std::span<const double> operator[](std::size_t row) const {
    return {cells.data() + row * columns, columns};
  }

  void join(u32 kept, u32 gone, bool reversed = false) {
    for (std::size_t i = 0; i < columns; ++i)
      cells[kept * columns + i] += (reversed && i < directed ? -1 : 1) * cells[gone * columns + i];
  }
};

inline Box around(const Box& a, const Box& b) {
  return {lesser(a.x_min, b.x_min), lesser(a.y_min, b.y_min), greater(a.x_max, b.x_max),
          greater(a.y_max, b.y_max)};
}

/// What is known of some regions and of their borders, on the host. All of it adds up, so merging
/// never returns to the pixels. Descriptors that were not asked for are empty.
struct Description {
  std::vector<u32> areas;
  /// At first with a < b, and sorted by (a, b).
  std::vector<Adjacency> borders;
  u32 pixels = 0;  ///< In all regions together.
  Sums sums;
  Sums border_sums;
  Histograms histograms;
  std::vector<Palette> palettes;
  std::vector<Box> boxes;

  u32 regions() const { return u32(areas.size()); }

  void join_regions(u32 kept, u32 gone) {
    areas[kept] += areas[gone];
    sums.join(kept, gone);
    if (!histograms.empty()) histograms.join(kept, gone);
    if (!boxes.empty()) boxes[kept] = around(boxes[kept], boxes[gone]);
    if (!palettes.empty()) palettes[kept].join(std::exchange(palettes[gone], {}));
  }

  /// The two lie between the same regions. `gone` is left with no length.
  void join_borders(u32 kept, u32 gone) {
    borders[kept].length += std::exchange(borders[gone].length, 0);
    border_sums.join(kept, gone, borders[kept].a != borders[gone].a);
  }
};

}  // namespace felzen
