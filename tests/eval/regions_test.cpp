#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "host/eval/metrics/image_scorer.hpp"

namespace felzen::eval {
namespace {

using Labels = std::vector<std::int32_t>;

Scores score(const Labels& ours, const Labels& human, int width) {
  const int height = int(ours.size()) / width;
  ImageScorer scorer(true);
  scorer.add_human({human, width, height}, {});
  return scorer.score({ours, width, height});
}

Labels random_runs(std::mt19937& random, int pixels) {
  Labels labels(pixels);
  int label = 0;
  for (std::int32_t& pixel : labels) pixel = label = random() % 4 ? label : int(random() % 6) - 1;
  return labels;
}

TEST(RegionScores, FourPixels) {
  const Scores scores = score({0, 0, 1, 1}, {0, 0, 0, 1}, 4);
  EXPECT_DOUBLE_EQ(scores.covering, 0.625);
  EXPECT_DOUBLE_EQ(scores.pri, 0.5);
  EXPECT_NEAR(scores.voi, 1.188722, 1e-6);
  EXPECT_DOUBLE_EQ(scores.undersegmentation, 0.5);
  EXPECT_DOUBLE_EQ(scores.asa, 0.75);
}

TEST(RegionScores, OnePixelAgreesWithItself) {
  const Scores scores = score({-1}, {7}, 1);
  EXPECT_EQ(scores.covering, 1);
  EXPECT_EQ(scores.pri, 1);
  EXPECT_EQ(scores.voi, 0);
}

TEST(RegionScores, RandIndexIsTheShareOfAgreeingPairs) {
  std::mt19937 random(2);
  for (int width = 1; width < 20; ++width) {
    const int pixels = width * 7;
    const Labels ours = random_runs(random, pixels);
    const Labels human = random_runs(random, pixels);
    int agreeing = 0;
    for (int a = 0; a < pixels; ++a)
      for (int b = 0; b < a; ++b) agreeing += (ours[a] == ours[b]) == (human[a] == human[b]);
    EXPECT_NEAR(score(ours, human, width).pri, 2.0 * agreeing / pixels / (pixels - 1), 1e-12);
  }
}

TEST(RegionScores, RefinementsArePerfectSuperpixels) {
  std::mt19937 random(3);
  for (int width = 1; width < 20; ++width) {
    const Labels human = random_runs(random, width * 9);
    Labels ours = random_runs(random, width * 9);
    for (int i = 0; i < width * 9; ++i) ours[i] += 10 * human[i];
    const Scores scores = score(ours, human, width);
    EXPECT_EQ(scores.boundary_recall, 1);
    EXPECT_EQ(scores.undersegmentation, 0);
    EXPECT_EQ(scores.asa, 1);
  }
}

TEST(RegionScores, BoundaryRecallReachesOnePixelAtBsdsSize) {
  for (const bool upright : {false, true}) {
    const auto split_at = [&](int place) {
      Labels labels(481 * 321);
      for (int i = 0; i < 481 * 321; ++i) labels[i] = (upright ? i % 481 : i / 481) >= place;
      return labels;
    };
    for (const auto& [shift, recall] : std::map<int, double>{{-3, 0}, {-1, 1}, {2, 0.5}, {3, 0}})
      EXPECT_EQ(score(split_at(100 + shift), split_at(100), 481).boundary_recall, recall);
  }
}

TEST(EIndex, TwoHalves) {
  const std::vector<std::uint8_t> pixels = {0, 255, 0, 255};
  const Partition grey = grey_levels({pixels.data(), 2, 2, 1});
  const auto parts = [&](const Labels& labels) {
    const EIndex e = e_index({labels, 2, 2}, grey);
    return std::pair(e.layout, e.region);
  };
  EXPECT_EQ(parts({0, 1, 0, 1}), std::pair(1.0, 0.0));
  EXPECT_EQ(parts({0, 0, 0, 0}), std::pair(0.0, 1.0));
  EXPECT_EQ(parts({0, 0, 1, 1}), std::pair(1.0, 1.0));
}

TEST(EIndex, MergingNeverRaisesIt) {
  std::mt19937 random(4);
  const Partition grey(random_runs(random, 400), 20, 20);
  Labels labels = random_runs(random, 400);
  for (int merge = 0; merge < 30; ++merge) {
    const double before = e_index({labels, 20, 20}, grey).total();
    const int from = labels[random() % 400];
    const int into = labels[random() % 400];
    std::ranges::replace(labels, from, into);
    EXPECT_LE(e_index({labels, 20, 20}, grey).total(), before + 1e-12);
  }
}

}  // namespace
}  // namespace felzen::eval
