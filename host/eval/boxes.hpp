// Scores object proposals by their average best overlap with the boxes of people's regions.
#pragma once

#include <felzen/proposals.hpp>

#include "host/eval/evaluate.hpp"

namespace felzen::eval {

struct BoxEvaluation {
  struct Row {
    std::size_t first;  ///< How many of each image's boxes count. 0 is all.
    double average_best_overlap = 0;
    double recall = 0;  ///< The share of regions with an overlap of a half or more.
  };

  std::size_t images = 0;
  std::size_t regions = 0;
  double boxes = 0;  ///< Per image.
  std::vector<Row> rows{{10}, {100}, {1000}, {0}};
  std::optional<double> ms{};

  std::string to_json() const;
  std::string to_table() const;
};

/// For each person in a file of truth, the boxes of their regions of 400 pixels or more.
std::vector<std::vector<Box>> human_boxes(const std::filesystem::path& truth);

/// `folder` holds a CSV file of boxes for each image or, with `search`, the images.
BoxEvaluation evaluate_boxes(const Benchmark& benchmark, const std::filesystem::path& folder,
                             const std::optional<SearchOptions>& search);

}  // namespace felzen::eval
