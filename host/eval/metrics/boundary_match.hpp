// Boundary precision and recall as the BSDS500 benchmark defines them (Arbelaez et al., 2011).
#pragma once

#include "host/eval/metrics/boundaries.hpp"

namespace felzen::eval {

struct PrecisionRecall {
  double precision = 0;
  double recall = 0;

  double f() const {
    return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
  }
};

struct BoundaryCounts {
  std::int64_t human_matched = 0;
  std::int64_t human = 0;
  std::int64_t ours_matched = 0;  ///< To any human.
  std::int64_t ours = 0;

  BoundaryCounts& operator+=(const BoundaryCounts& other);
  PrecisionRecall rates() const;
};

/// Pairs our pixels with each human's, one to one, within 0.0075 of the image's diagonal: as many
/// pairs as possible, then the least total distance. `ours` is in raster order. Throws
/// `InvalidInput` for too large a job.
BoundaryCounts match_boundaries(std::span<const Point> ours,
                                std::span<const std::vector<Point>> humans, int width, int height);

}  // namespace felzen::eval
