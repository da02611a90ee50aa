// Finds the ranges that follow an image's samples, by exact selection.
#pragma once

#include <span>
#include <vector>

#include "cuda/core/source.hpp"
#include "cuda/image/findings.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

class RangeFinder {
 public:
  explicit RangeFinder(Executor& executor);

  /// Sets those ranges in `resident`, the executor's copy of `sources`, and in `findings`, which
  /// already have the least and greatest samples. Does not wait.
  void run(std::span<const Source> sources, Source* resident, Findings* findings);

  /// An image's first span of pixels, and first block of them with a histogram of its own.
  struct Start {
    u32 span;
    u32 block;
  };
  /// The search for the low or the high end of a range.
  struct End {
    u64 key;       ///< The leading bytes of the sample that is sought.
    u64 rank;      ///< Its place among those with these bytes.
    double share;  ///< A percentile lies this far from the lower of two samples to the higher.
    double limit;  ///< If `looking`, the nearest sample inside this is wanted too.
    u64 nearest;   ///< The order of that sample, complemented at the high end.
    bool looking;
    bool whole;  ///< It has turned out that no sample is stray, which ends the search.
  };

 private:
  void run_group(std::span<const Source> sources, Source* resident, Findings* findings);

  Executor& executor_;
  std::vector<Start> starts_;
  Buffer<Start> resident_starts_;
  Buffer<End> ends_;
  Buffer<u32> block_bins_;
  Buffer<u64> image_bins_;
};

}  // namespace felzen
