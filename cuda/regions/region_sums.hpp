// Per-label sums of an image's pixels. All are integers, so the order of additions is irrelevant.
#pragma once

#include <felzen/regions.hpp>

#include "cuda/core/source.hpp"
#include "cuda/primitives/id_ranker.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// All zero while empty.
struct ShapeSums {
  u64 area;
  u64 x;
  u64 y;
  u32 x_min_complement;
  u32 y_min_complement;
  u32 x_max;
  u32 y_max;
};

/// A sum of samples, in two's complement. Integers of up to 32 bits use `whole` alone. Other
/// types are scaled to below 2^30 and keep 30 more bits in `fraction`, so 2^30 of them still fit.
struct SampleSum {
  static constexpr double kFractionUnit = 1 << 30;
  u64 whole;
  u64 fraction;
};

/// In the executor's memory, indexed by label, or by its rank where labels are far apart.
struct RegionSums {
  const ShapeSums* shapes;
  const SampleSum* samples;  ///< `colours` per label, in R, G, B order.
  const i32* index;          ///< Of each pixel.
  u32 labels;                ///< The greatest index, plus one.
  int colours;
  double scale;      ///< A power of two.
  double magnitude;  ///< No labelled sample has more.

  FELZEN_HD double mean(u32 label, int channel) const {
    const SampleSum sum = samples[std::size_t{label} * colours + channel];
    const double total =
        double(i64(sum.whole)) + double(i64(sum.fraction)) / SampleSum::kFractionUnit;
    return total / double(shapes[label].area) / scale;
  }
};

class RegionSummer {
 public:
  explicit RegionSummer(Executor& executor);

  /// `labels` are in the executor's memory. Waits, to size the tables, unless they are told
  /// to hold the labels below `room` and the samples are integers.
  RegionSums sum(const Source& source, const i32* labels, u32 room = 0);
  /// `RegionSums::magnitude` alone. Waits.
  double magnitude(const Source& source, const i32* labels);
  /// Of the last sums, without the columns of `SpreadFinder`.
  RegionTable table(const RegionSums& sums);

  /// What must be known before summing. All zero at first.
  struct Bounds {
    u64 greatest_magnitude_bits;
    u32 labels;
    u32 runs;  ///< Of one label along a row. There are no more labels in use than this.
  };

 private:
  Bounds find_bounds(const Source& source, const i32* labels);

  Executor& executor_;
  Buffer<Bounds> bounds_;
  Buffer<ShapeSums> shapes_;
  Buffer<SampleSum> samples_;
  IdRanker ranker_;
  bool ranked_ = false;
};

}  // namespace felzen
