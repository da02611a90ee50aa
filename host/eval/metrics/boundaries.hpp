// Boundary maps: one byte per pixel in raster order, 1 on a boundary.
#pragma once

#include "host/eval/metrics/partition.hpp"

namespace felzen::eval {

using BoundaryMap = std::vector<std::uint8_t>;

struct Point {
  int x;
  int y;
};

std::vector<Point> marked_points(const BoundaryMap& map, int width);

/// The BSDS benchmark's boundary: pixels at the top left of a 2x2 block that holds several labels,
/// thinned by Guo and Hall's first algorithm (1989), as MATLAB's `bwmorph` does.
std::vector<Point> thin_boundary(const Partition& partition);

/// Pixels with a 4-neighbour in another region.
BoundaryMap thick_boundary(const Partition& partition);

/// Marks the square of `radius` around each marked pixel.
BoundaryMap dilated(const BoundaryMap& map, int width, int radius);

}  // namespace felzen::eval
