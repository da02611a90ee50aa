#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace felzen::eval {

/// A label image, arranged so that two of them are compared run by run. Each distinct label is one
/// region, connected or not, and -1 is a label like any other.
struct Partition {
  Partition(std::span<const std::int32_t> labels, int width, int height);

  int pixels() const { return width * height; }
  int regions() const { return int(areas.size()); }

  struct Run {
    int region;
    int end;  ///< The first later pixel, in raster order, that lies in another region.
  };

  int width;
  int height;
  std::vector<Run> run_at;      ///< By pixel. Regions are numbered in order of first appearance.
  std::vector<int> run_starts;  ///< Grouped by region.
  std::vector<int> areas;
};

/// The pixels that a region of one partition shares with a region of another.
struct Overlap {
  int ours;
  int theirs;
  int pixels;
};

/// Every overlap that is not empty, in order of `ours`.
std::vector<Overlap> overlaps(const Partition& ours, const Partition& theirs);

}  // namespace felzen::eval
