#include "host/eval/metrics/overlap.hpp"

#include <algorithm>
#include <numeric>

#include "host/eval/metrics/entropy.hpp"

namespace felzen::eval {
namespace {

std::int64_t pairs(std::int64_t count) { return count * (count - 1) / 2; }

std::int64_t pairs_within_regions(const Partition& partition) {
  return std::transform_reduce(partition.areas.begin(), partition.areas.end(), std::int64_t{0},
                               std::plus(), pairs);
}

}  // namespace

OverlapScores score_overlap(const Partition& ours, const Partition& human) {
  const std::vector<Overlap> table = overlaps(ours, human);
  OverlapScores scores{.covered = std::vector<double>(human.regions())};
  std::vector<int> largest(ours.regions());
  std::int64_t disputed_pairs = pairs_within_regions(ours) + pairs_within_regions(human);
  std::int64_t leaked = 0;
  for (const auto [i, j, shared] : table) {
    const double united = double(ours.areas[i]) + human.areas[j] - shared;
    scores.covered[j] = std::max(scores.covered[j], human.areas[j] * (shared / united));
    largest[i] = std::max(largest[i], shared);
    disputed_pairs -= 2 * pairs(shared);
    leaked += std::min(shared, ours.areas[i] - shared);
  }
  const int pixels = ours.pixels();
  scores.rand = pixels > 1 ? 1 - double(disputed_pairs) / double(pairs(pixels)) : 1;
  scores.voi = std::max(0.0, 2 * joint_entropy(table, pixels) - entropy(ours) - entropy(human));
  scores.undersegmentation = double(leaked) / pixels;
  scores.asa = double(std::reduce(largest.begin(), largest.end())) / pixels;
  return scores;
}

}  // namespace felzen::eval
