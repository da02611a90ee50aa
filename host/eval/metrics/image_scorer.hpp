#pragma once

#include <optional>

#include "host/eval/metrics/boundary_match.hpp"
#include "host/eval/metrics/entropy.hpp"

namespace felzen::eval {

/// One segmentation of one image. Values are means over the image's humans.
struct Scores {
  double segments = 0;
  double covering = 0;
  double pri = 0;
  double voi = 0;
  double boundary_recall = 0;  ///< Without matching, within 0.0025 of the diagonal.
  double undersegmentation = 0;
  double asa = 0;
  std::optional<BoundaryCounts> boundary;
  std::optional<EIndex> e;
  std::optional<double> ms;
};

struct ImageScores {
  std::vector<Scores> settings;
  double best_covering = 0;  ///< Where each human region picks its own setting.
  double weight = 0;         ///< In pooled covering: pixels times humans.
};

/// Scores one image's segmentations, a setting at a time. All have the same size.
class ImageScorer {
 public:
  explicit ImageScorer(bool matching) : matching_(matching) {}

  /// `drawn` is the human's own boundary map. If it is empty, the regions' boundary stands in.
  void add_human(Partition regions, const BoundaryMap& drawn);
  /// Makes `score` give the E index.
  void set_image(const ImageView& image) { grey_ = grey_levels(image); }

  Scores score(const Partition& ours);
  double best_covering() const;
  double weight() const { return double(humans_.size()) * humans_.front().regions.pixels(); }

 private:
  struct Human {
    Partition regions;
    std::vector<Point> thick_boundary;
    std::vector<double> best_covered;
  };

  bool matching_;
  std::vector<Human> humans_;
  std::vector<std::vector<Point>> thin_boundaries_;
  std::optional<Partition> grey_;
};

}  // namespace felzen::eval
