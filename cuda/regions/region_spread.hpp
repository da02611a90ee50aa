// The costlier columns of the tables. Like `RegionSums`, they are sums of integers.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/regions/region_sums.hpp"

namespace felzen {

class PairCounter;

/// All zero while empty.
struct SampleSpread {
  /// Of samples up to 16 bits in the first. Others leave 30 bits of their deviation in each.
  u64 squares[3];
  u64 least_complement;  ///< As `Findings::order_of` gives them.
  u64 greatest;
};

class SpreadFinder {
 public:
  explicit SpreadFinder(Executor& executor);
  ~SpreadFinder();

  /// Adds perimeters, deviations, minima and maxima to the table of `sums`. Waits.
  void complete(const Source& source, const RegionSums& sums, RegionTable& table);
  /// `magnitude` is the most that a sample has. Waits.
  BorderTable contrasts(const Source& source, const LabelMap& map, double magnitude);

 private:
  Executor& executor_;
  Buffer<u64> perimeters_{executor_.space()};
  Buffer<SampleSpread> spreads_{executor_.space()};
  std::unique_ptr<PairCounter> counter_;
};

}  // namespace felzen
