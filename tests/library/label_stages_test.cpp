// Components, numbering, the region graph and packed colours.
#include <cmath>

#include "cuda/core/colour.hpp"
#include "cuda/primitives/components.hpp"
#include "cuda/regions/describer.hpp"
#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class LabelStages : public OnDevice {
 public:
  /// Classes in -1..3, in runs.
  Labels random_classes(int width, int height) {
    const int run = random.pick({0, 1, 6});
    const int least = random.between(-1, 0);
    const int greatest = random.between(0, 3);
    int value = 0;
    return label_image(width, height, [&](int, int) {
      if (random.between(0, run) == 0) value = random.between(least, greatest);
      return value;
    });
  }

  Random random{5};
};

TEST_F(LabelStages, ComponentsEqualAFloodFill) {
  Executor executor(placement());
  ComponentFinder finder(executor);
  for (int trial = 0; trial < effort(300, 60); ++trial) {
    const int width = random.pick({1, 2, 9, 37});
    const int height = random.pick({1, 2, 30});
    const int connectivity = random.pick({4, 8});
    const int start = random.between(0, 1);
    const Labels classes = random_classes(width, height);
    const DeviceArray labels(executor, classes);
    const DeviceArray count(executor, Labels{-7});
    {
      const Executor::Call call(executor, {});
      finder.find({labels.data(), width, height}, connectivity,
                  {labels.data(), count.data(), start});
    }
    const Labels expected = flood_filled(classes, width, connectivity, start);
    ASSERT_EQ(labels.fetch(), expected) << trial;
    EXPECT_EQ(count.fetch()[0], std::max(0, std::ranges::max(expected) + 1 - start));
  }
}

TEST_F(LabelStages, LabelsAndGroupsAreNumberedByFirstAppearance) {
  Executor executor(placement());
  Renumberer renumberer(executor);
  const DeviceArray labels(executor, Labels{7, 7, -1, 2, 9, 2, 0});
  const DeviceArray groups(executor, Labels{3, 0, 3, 1});
  const DeviceArray count(executor, Labels{0});
  const Executor::Call call(executor, {});
  renumberer.number(labels.data(), 7, 10, {labels.data(), count.data()});
  EXPECT_EQ(executor.fetch(labels.data(), 7), (Labels{0, 0, -1, 1, 2, 1, 3}));
  EXPECT_EQ(executor.fetch(count.data()), 4);
  renumberer.number_groups({labels.data(), 7, 1}, groups.data(), 4,
                           {labels.data(), count.data(), 1});
  EXPECT_EQ(executor.fetch(labels.data(), 7), (Labels{1, 1, -1, 2, 1, 2, 3}));
  EXPECT_EQ(executor.fetch(count.data()), 3);
}

TEST_F(LabelStages, TheRegionGraphHasAreasAndBorderLengths) {
  Executor executor(placement());
  const DeviceArray labels(executor, Labels{0, 0, 1, 1, /**/ 2, 2, 2, 1, /**/ 2, -1, 2, 1});
  const Executor::Call call(executor, {});
  const Description graph = Describer(executor).outlines({labels.data(), 4, 3}, 3);
  EXPECT_EQ(graph.pixels, 11u);
  EXPECT_EQ(graph.areas, (std::vector<u32>{2, 4, 5}));
  EXPECT_EQ(graph.borders, (std::vector<Adjacency>{{0, 1, 1}, {0, 2, 2}, {1, 2, 3}}));
}

TEST(Colour, LabIsWithinHalfAStepOfScikitImage) {
  // R, G, B, then skimage.color.rgb2lab of them.
  const float known[][6] = {{0, 0, 0, 0, 0, 0},
                            {255, 255, 255, 100, 0, 0},
                            {255, 0, 0, 53.24, 80.09, 67.20},
                            {0, 255, 0, 87.74, -86.18, 83.18},
                            {0, 0, 255, 32.30, 79.19, -107.86},
                            {119, 119, 119, 50.03, 0.00, 0.00},
                            {5, 3, 9, 1.06, 1.36, -2.09},
                            {200, 150, 30, 65.11, 8.63, 63.80}};
  for (const float* row : known) {
    const Lab lab = Lab::of(row[0], row[1], row[2]);
    EXPECT_NEAR(lab.l() / 4.f, row[3], 0.15f);
    EXPECT_NEAR(lab.a() / 4.f - 128, row[4], 0.15f);
    EXPECT_NEAR(lab.b() / 4.f - 128, row[5], 0.15f);
  }
}

TEST(Colour, RgbRoundsAndClips) {
  const Rgb colour = Rgb::of(-3, 99.6f, 1e9f);
  EXPECT_EQ(colour.bits, 0xff6400u);
  EXPECT_EQ(colour.grey(), 87);
}

}  // namespace
}  // namespace felzen::test
