#include <cmath>

#include <felzen/segmenter.hpp>

#include "cuda/methods/fcm/centres.hpp"
#include "cuda/methods/fcm/level_filter.hpp"
#include "tests/support/packed.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class Fcm : public OnDevice {
 public:
  static Labels filtered(const Labels& greys, int width, bool non_local) {
    Executor executor(placement());
    const PackedImage image(executor, greys, width);
    const Executor::Call call(executor, {});
    fcm::LevelFilter filter(executor);
    const LabelMap levels = non_local ? filter.non_local(image.map) : filter.local(image.map, 6);
    return executor.fetch(levels.labels, levels.pixels());
  }

  static std::vector<AnyMethod> both(int clusters, LabelBy label_by = LabelBy::region) {
    return {felzen::Fcm{.clusters = clusters, .label_by = label_by},
            Nlfcm{.clusters = clusters, .label_by = label_by}};
  }

  static Segmentation segment(const Picture& picture, const AnyMethod& method) {
    const Options options{.sigma = 0, .method = method};
    return Segmenter(options, placement()).segment(picture.view());
  }
};

TEST_F(Fcm, TheLocalFilterSoftensAStep) {
  const Labels step = label_image(20, 3, [](int x, int) { return x < 17 ? 0 : 100; });
  EXPECT_EQ(filtered(step, 20, false), label_image(20, 3, [](int x, int) {
              return x == 16 ? 28 : x == 17 ? 72 : x < 17 ? 0 : 100;  // 27.78 and 72.22.
            }));
}

TEST_F(Fcm, TheLocalFilterRemovesALonePixel) {
  const Labels spot = label_image(7, 7, [](int x, int y) { return x == 3 && y == 3 ? 200 : 100; });
  EXPECT_EQ(filtered(spot, 7, false), label_image(7, 7, [](int x, int y) {
              return std::max(std::abs(x - 3), std::abs(y - 3)) == 1 ? 104 : 100;  // 103.63.
            }));
}

TEST_F(Fcm, OnlyTheNonLocalFilterKeepsFineStripes) {
  EXPECT_EQ(filtered(Labels(35, 77), 7, true), Labels(35, 77));
  const Labels stripes = label_image(21, 4, [](int x, int) { return x % 2 * 255; });
  const Labels kept = filtered(stripes, 21, true);
  for (int x = 7; x < 14; ++x) EXPECT_EQ(kept[21 + x], x % 2 * 255) << x;
  EXPECT_EQ(filtered(stripes, 21, false)[21 + 10], 180);
}

double structural_similarity(const std::vector<double>& p, const std::vector<double>& q) {
  double mean_p = 0;
  double mean_q = 0;
  for (int i = 0; i < 25; ++i) {
    mean_p += p[i] / 25;
    mean_q += q[i] / 25;
  }
  double variances = 0;
  double covariance = 0;
  for (int i = 0; i < 25; ++i) {
    variances += (std::pow(p[i] - mean_p, 2) + std::pow(q[i] - mean_q, 2)) / 25;
    covariance += (p[i] - mean_p) * (q[i] - mean_q) / 25;
  }
  return (2 * mean_p * mean_q + 2.55 * 2.55) * (2 * covariance + 7.65 * 7.65) /
         ((mean_p * mean_p + mean_q * mean_q + 2.55 * 2.55) * (variances + 7.65 * 7.65));
}

TEST_F(Fcm, TheNonLocalFilterFollowsItsDefinition) {
  const Picture picture = photograph(19, 8, 5, 1);
  const auto grey = [&](int x, int y) {
    return int(sample_at(picture.view(), std::clamp(x, 0, 18), std::clamp(y, 0, 7), 0));
  };
  const auto patch = [&](int x, int y) {
    std::vector<double> levels(25);
    for (int i = 0; i < 25; ++i) levels[i] = grey(x + i % 5 - 2, y + i / 5 - 2);
    return levels;
  };
  const Labels result = filtered(label_image(19, 8, grey), 19, true);
  for (int i = 0; i < 19 * 8; ++i) {
    double moment = 0;
    double total = 0;
    for (int j = 0; j < 121; ++j) {
      const int x = i % 19 + j % 11 - 5;
      const int y = i / 19 + j / 11 - 5;
      const double alike = structural_similarity(patch(i % 19, i / 19), patch(x, y));
      const double weight = j == 60 ? 0 : std::exp((alike - 1) / 0.1);
      moment += weight * grey(x, y);
      total += weight;
    }
    EXPECT_NEAR(result[i], moment / total, 0.501) << i;
  }
}

TEST_F(Fcm, ThreeEqualLevelsGiveTheKnownCentres) {
  std::vector<u32> histogram(256);
  histogram[0] = histogram[100] = histogram[200] = 9;
  const std::vector<double> centres = fcm::find_centres(histogram, 2, 2);
  ASSERT_EQ(centres.size(), 2u);
  EXPECT_NEAR(centres[0], 20.44, 0.005);
  EXPECT_NEAR(centres[1], 179.56, 0.005);
}

TEST_F(Fcm, CentresStayAmongTheLevels) {
  Random random(8);
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<u32> histogram(256);
    const int levels = random.between(1, 9);
    for (int i = 0; i < levels; ++i) histogram[40 + i * i] = random.pick({1, 50, 900'000'000});
    const int clusters = random.pick({1, 2, 5, 256});
    const auto centres = fcm::find_centres(histogram, clusters, random.pick({1.01, 2., 10.}));
    EXPECT_EQ(std::ssize(centres), std::min(levels, clusters));
    for (const double centre : centres) EXPECT_TRUE(centre > 39.99 && centre < 104.01) << trial;
  }
}

TEST_F(Fcm, AFlatImageIsOneSegment) {
  for (const AnyMethod& method : both(200))
    for (const int width : {1, 18})
      EXPECT_EQ(segment(paint(width, 9, 3, [](int, int, int) { return 31; }), method).segments, 1);
}

TEST_F(Fcm, RegionsAreTheComponentsOfTheClasses) {
  const Picture bands = paint(40, 6, 1, [](int x, int, int) { return x / 10 % 2 * 200; });
  for (const int i : {0, 1}) {
    EXPECT_EQ(segment(bands, both(2, LabelBy::whole_class)[i]).labels,
              label_image(40, 6, [](int x, int) { return x / 10 % 2; }));
    const Picture picture = photograph(37, 22, 3);
    const Segmentation classes = segment(picture, both(4, LabelBy::whole_class)[i]);
    EXPECT_EQ(classes.segments, 4);
    EXPECT_EQ(segment(picture, both(4)[i]).labels, flood_filled(classes.labels, 37, 4));
  }
}

}  // namespace
}  // namespace felzen::test
