#include "host/eval/metrics/image_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/eval/metrics/overlap.hpp"

namespace felzen::eval {
namespace {

constexpr double kRecallRadiusOfDiagonal = 0.0025;

double share_marked(std::span<const Point> points, const BoundaryMap& map, int width) {
  if (points.empty()) return 1;
  const auto is_marked = [&](Point point) { return map[point.y * width + point.x]; };
  return double(std::ranges::count_if(points, is_marked)) / double(points.size());
}

}  // namespace

void ImageScorer::add_human(Partition regions, const BoundaryMap& drawn) {
  if (matching_)
    thin_boundaries_.push_back(drawn.empty() ? thin_boundary(regions)
                                             : marked_points(drawn, regions.width));
  std::vector<Point> thick = marked_points(thick_boundary(regions), regions.width);
  std::vector<double> covered(regions.regions());
  humans_.push_back({std::move(regions), std::move(thick), std::move(covered)});
}

Scores ImageScorer::score(const Partition& ours) {
  const auto radius = std::lround(kRecallRadiusOfDiagonal * std::hypot(ours.width, ours.height));
  const BoundaryMap near_ours = dilated(thick_boundary(ours), ours.width, int(radius));
  Scores scores{.segments = double(ours.regions())};
  const auto humans = double(humans_.size());
  for (Human& human : humans_) {
    const OverlapScores overlap = score_overlap(ours, human.regions);
    std::ranges::transform(human.best_covered, overlap.covered, human.best_covered.begin(),
                           std::ranges::max);
    scores.covering += std::reduce(overlap.covered.begin(), overlap.covered.end()) / weight();
    scores.pri += overlap.rand / humans;
    scores.voi += overlap.voi / humans;
    scores.undersegmentation += overlap.undersegmentation / humans;
    scores.asa += overlap.asa / humans;
    scores.boundary_recall += share_marked(human.thick_boundary, near_ours, ours.width) / humans;
  }
  if (matching_)
    scores.boundary =
        match_boundaries(thin_boundary(ours), thin_boundaries_, ours.width, ours.height);
  if (grey_) scores.e = e_index(ours, *grey_);
  return scores;
}

double ImageScorer::best_covering() const {
  double covered = 0;
  for (const Human& human : humans_)
    covered += std::reduce(human.best_covered.begin(), human.best_covered.end());
  return covered / weight();
}

}  // namespace felzen::eval
