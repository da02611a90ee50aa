#include <felzen/segmenter.hpp>

#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class Slic : public OnDevice {
 public:
  static Segmentation segment(const Picture& picture, int segments, double compactness = 10) {
    const Options options{.sigma = 0,
                          .method = "slic",
                          .parameters = {{"segments", segments}, {"compactness", compactness}}};
    return Segmenter(options, placement()).segment(picture.view());
  }
  static Picture flat(int width, int height) {
    return paint(width, height, 3, [](int, int, int) { return 90; });
  }
};

TEST_F(Slic, AFlatImageGivesSquares) {
  EXPECT_EQ(segment(flat(64, 64), 16).labels,
            label_image(64, 64, [](int x, int y) { return y / 16 * 4 + x / 16; }));
  EXPECT_EQ(segment(flat(140, 70), 2).labels,
            label_image(140, 70, [](int x, int) { return x / 70; }));
}

TEST_F(Slic, NoSuperpixelCrossesAStep) {
  const Picture step = paint(64, 64, 3, [](int x, int, int) { return x < 27 ? 0 : 255; });
  EXPECT_TRUE(
      refines(segment(step, 16).labels, label_image(64, 64, [](int x, int) { return x < 27; })));
}

TEST_F(Slic, NoiseGivesConnectedLabelsInAboutTheNumberAskedFor) {
  Random random(3);
  const Picture noise = paint(64, 64, 3, [&](int, int, int) { return random.between(0, 255); });
  for (const double compactness : {0., 10., 100.}) {
    const Segmentation result = segment(noise, 16, compactness);
    EXPECT_EQ(result.labels, flood_filled(result.labels, 64, 4));
    EXPECT_NEAR(result.segments, 16, 6);
  }
}

TEST_F(Slic, ALineIsCutIntoTheNumberAskedFor) {
  EXPECT_EQ(segment(flat(200, 1), 5).labels,
            label_image(200, 1, [](int x, int) { return x / 40; }));
  EXPECT_EQ(segment(flat(1, 200), 5).labels,
            label_image(1, 200, [](int, int y) { return y / 40; }));
  EXPECT_EQ(segment(flat(5, 3), 1000).segments, 15);
}

TEST_F(Slic, TheNumberAskedForLiesInsideTheMask) {
  Picture picture = flat(64, 64);
  for (int i = 0; i < 64 * 64; ++i) picture.mask.push_back(i % 64 < 32 && i / 64 < 32);
  EXPECT_EQ(segment(picture, 16).labels, label_image(64, 64, [](int x, int y) {
              return x < 32 && y < 32 ? y / 8 * 4 + x / 8 : kMaskedLabel;
            }));
}

}  // namespace
}  // namespace felzen::test
