// Scores of a whole data set, pooled as the BSDS500 benchmark pools them.
#pragma once

#include "host/eval/metrics/image_scorer.hpp"

namespace felzen::eval {

struct Optimum {
  std::optional<PrecisionRecall> boundary;
  double covering = 0;
  double pri = 0;
  double voi = 0;
};

struct Summary {
  std::vector<Scores> settings;
  Optimum ods;  ///< The best single setting, for each metric.
  Optimum ois;  ///< The best setting for each image and metric.
  double best_covering = 0;
  std::optional<double> average_precision;
  std::optional<double> ms;  ///< Per image and setting.
};

/// There is at least one image, and all have the same settings.
Summary summarise(std::span<const ImageScores> images);

}  // namespace felzen::eval
