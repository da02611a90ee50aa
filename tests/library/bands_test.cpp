// Images of two bands, or of more than three, in the methods that compare colours.
#include <felzen/felzen.hpp>

#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class ManyBands : public OnDevice {};

TEST_F(ManyBands, EveryMethodSeesAnEdgeThatOnlyTheLastBandHas) {
  const Labels halves = label_image(36, 20, [](int x, int /*y*/) { return x >= 15; });
  for (const int bands : {2, 4, 40}) {
    Random random(bands);
    const Picture picture = paint(36, 20, bands, [&](int x, int /*y*/, int c) {
      return 20 + c + random.between(0, 2) + (c == bands - 1 && x >= 15 ? 150 : 0);
    });
    for (const MethodInfo& method : methods()) {
      Options options{.sigma = 0, .method = method.defaults, .merge_to = 2};
      if (method.takes("segments")) method.find("segments")->store(options, 24.);
      if (method.takes("clusters")) method.find("clusters")->store(options, 2.);
      EXPECT_EQ(Segmenter(options, placement()).segment(picture.view()).labels, halves)
          << method.name << bands;
    }
  }
}

TEST_F(ManyBands, GiveTheSameLabelsAsOneCpuThread) {
  for (int seed = 0; seed < effort(20, 4); ++seed) {
    Random random(seed);
    Picture picture = photograph(random.between(1, 50), 30, seed, random.pick({2, 5, 9}));
    for (int i = 0; seed % 2 && i < picture.shape.pixels(); ++i)
      picture.mask.push_back(i % 97 < seed * 4);
    const Options options{.method = Slic{.segments = 12}, .merge_to = 5};
    EXPECT_EQ(Segmenter(options, placement()).segment(picture.view()).labels,
              Segmenter(options, {Device::cpu(), 1}).segment(picture.view()).labels);
  }
}

}  // namespace
}  // namespace felzen::test
