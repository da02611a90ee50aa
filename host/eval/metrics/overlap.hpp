// The scores that follow from the areas which our regions share with a human's.
#pragma once

#include "host/eval/metrics/partition.hpp"

namespace felzen::eval {

struct OverlapScores {
  /// For each human region, its area times its best intersection over union with one of ours.
  /// Their sum over the pixel count is the covering.
  std::vector<double> covered;
  double rand = 0;
  double voi = 0;                ///< Variation of information, in bits.
  double undersegmentation = 0;  ///< In Neubert and Protzel's form.
  double asa = 0;                ///< Achievable segmentation accuracy.
};

OverlapScores score_overlap(const Partition& ours, const Partition& human);

}  // namespace felzen::eval
