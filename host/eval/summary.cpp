#include "host/eval/summary.hpp"

#include <algorithm>
#include <cmath>

namespace felzen::eval {
namespace {

/// Pools the setting that `pick` takes from each image.
template <class Pick>
Scores pool(std::span<const ImageScores> images, const Pick& pick) {
  const auto count = double(images.size());
  Scores pooled;
  double weight = 0;
  for (const ImageScores& image : images) {
    const Scores scores = pick(image.settings);
    for (const auto mean : {&Scores::segments, &Scores::pri, &Scores::voi, &Scores::boundary_recall,
                            &Scores::undersegmentation, &Scores::asa})
      pooled.*mean += scores.*mean / count;
    pooled.covering += scores.covering * image.weight;
    weight += image.weight;
    if (scores.boundary)
      pooled.boundary = pooled.boundary.value_or(BoundaryCounts{}) += *scores.boundary;
    if (scores.e) {
      const EIndex sum = pooled.e.value_or(EIndex{});
      pooled.e = {sum.layout + scores.e->layout / count, sum.region + scores.e->region / count};
    }
    if (scores.ms) pooled.ms = pooled.ms.value_or(0) + *scores.ms / count;
  }
  pooled.covering /= weight;
  return pooled;
}

PrecisionRecall rates(const Scores& scores) {
  return scores.boundary.value_or(BoundaryCounts{}).rates();
}

PrecisionRecall between(PrecisionRecall a, PrecisionRecall b, double t) {
  return {std::lerp(a.precision, b.precision, t), std::lerp(a.recall, b.recall, t)};
}

PrecisionRecall best_on_curve(std::span<const PrecisionRecall> curve) {
  constexpr int kSteps = 99;
  PrecisionRecall best = curve.front();
  for (std::size_t i = 1; i < curve.size(); ++i)
    for (int step = 0; step <= kSteps; ++step)
      best = std::ranges::max(best, between(curve[i - 1], curve[i], double(step) / kSteps), {},
                              &PrecisionRecall::f);
  return best;
}

double average_precision(std::vector<PrecisionRecall> curve) {
  std::ranges::stable_sort(curve, {}, &PrecisionRecall::recall);
  curve.erase(std::ranges::unique(curve, {}, &PrecisionRecall::recall).begin(), curve.end());
  double sum = 0;
  for (int percent = 0; percent <= 100; ++percent) {
    const double recall = percent / 100.0;
    const auto below = std::ranges::adjacent_find(
        curve, [&](auto low, auto high) { return low.recall <= recall && recall <= high.recall; });
    if (below == curve.end()) continue;
    const double t = (recall - below[0].recall) / (below[1].recall - below[0].recall);
    sum += between(below[0], below[1], t).precision;
  }
  return sum / 100;
}

}  // namespace

Summary summarise(std::span<const ImageScores> images) {
  Summary summary;
  std::vector<Scores>& settings = summary.settings;
  for (std::size_t i = 0; i < images.front().settings.size(); ++i)
    settings.push_back(pool(images, [&](const auto& all) { return all[i]; }));
  const auto best_of_each = [&](auto merit) {
    return pool(images, [&](const auto& all) { return *std::ranges::max_element(all, {}, merit); });
  };
  summary.ods = {.covering = std::ranges::max(settings, {}, &Scores::covering).covering,
                 .pri = std::ranges::max(settings, {}, &Scores::pri).pri,
                 .voi = std::ranges::min(settings, {}, &Scores::voi).voi};
  summary.ois = {.covering = best_of_each(&Scores::covering).covering,
                 .pri = best_of_each(&Scores::pri).pri,
                 .voi = best_of_each([](const Scores& scores) { return -scores.voi; }).voi};
  if (settings.front().boundary) {
    std::vector<PrecisionRecall> curve(settings.size());
    std::ranges::transform(settings, curve.begin(), rates);
    summary.ods.boundary = best_on_curve(curve);
    summary.ois.boundary =
        rates(best_of_each([](const Scores& scores) { return rates(scores).f(); }));
    summary.average_precision = average_precision(curve);
  }
  double weight = 0;
  for (const ImageScores& image : images) {
    summary.best_covering += image.best_covering * image.weight;
    weight += image.weight;
  }
  summary.best_covering /= weight;
  for (const Scores& scores : settings)
    if (scores.ms) summary.ms = summary.ms.value_or(0) + *scores.ms / double(settings.size());
  return summary;
}

}  // namespace felzen::eval
