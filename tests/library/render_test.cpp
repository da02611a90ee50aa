#include <felzen/render.hpp>

#include "tests/support/device.hpp"
#include "tests/support/inputs.hpp"

namespace felzen::test {
namespace {

using Rendering = OnDevice;
using Bytes = std::vector<std::uint8_t>;

Bytes draw(const ImageView& image, Labels labels, Style style, const Placement& placement) {
  Bytes rgb(3 * labels.size());
  Renderer(placement).render(image, {labels.data(), image.width, image.height}, style,
                             {rgb.data()});
  return rgb;
}

TEST_F(Rendering, EachStyleOnAKnownRow) {
  Picture bgr = paint(4, 1, 3, [](int x, int, int c) { return 10 * x + c; });
  bgr.shape.order = ChannelOrder::bgr;
  const Labels labels = {0, 0, 1, kMaskedLabel};
  EXPECT_EQ(draw(bgr.view(), labels, Style::boundaries, placement()),
            Bytes({2, 1, 0, 179, 178, 178, 182, 181, 181, 0, 0, 0}));
  EXPECT_EQ(draw(bgr.view(), labels, Style::mean, placement()),
            Bytes({7, 6, 5, 7, 6, 5, 22, 21, 20, 0, 0, 0}));
  const Bytes random = draw(bgr.view(), labels, Style::random, placement());
  const auto colour = [&](int x) { return Bytes(&random[3 * x], &random[3 * x] + 3); };
  EXPECT_EQ(colour(0), colour(1));
  EXPECT_NE(colour(1), colour(2));
  EXPECT_EQ(colour(3), Bytes(3));
}

TEST_F(Rendering, OutlinesShowOnWhiteAndOnBlack) {
  const Labels labels = {0, 0, 1, 1};
  const auto reds = [&](int level) {
    const Picture flat = paint(4, 1, 1, [=](int, int, int) { return level; });
    const Bytes rgb = draw(flat.view(), labels, Style::boundaries, placement());
    return Bytes({rgb[0], rgb[3], rgb[6], rgb[9]});
  };
  EXPECT_EQ(reds(0), Bytes({0, 175, 0, 0}));
  EXPECT_EQ(reds(255), Bytes({255, 255, 111, 255}));
}

TEST_F(Rendering, AnOverlayMixesThePictureWithTheRandomColours) {
  const Picture row = paint(3, 1, 3, [](int x, int, int c) { return 80 * x + c; });
  const Labels labels(3, 77);
  const Bytes tint = draw(row.view(), labels, Style::random, placement());
  const Bytes overlay = draw(row.view(), labels, Style::overlay, placement());
  for (int i = 0; i < 9; ++i) EXPECT_EQ(overlay[i], (9 * row.bytes[i] + 7 * tint[i]) / 16);
}

TEST_F(Rendering, IdsMayLieAnywhere) {
  const Picture row = paint(5, 1, 3, [](int x, int, int c) { return 10 * x + c; });
  for (const Style style : {Style::boundaries, Style::mean})
    EXPECT_EQ(draw(row.view(), {0x7fffffff, 0x7fffffff, 900, -1, 0x7fffffff}, style, placement()),
              draw(row.view(), {0, 0, 1, -1, 0}, style, placement()));
}

TEST_F(Rendering, ShowsARangeAsBlackToWhite) {
  Picture depth = paint<float>(3, 1, 1, [](int x, int, int) { return 1000 + x * x * 25; });
  depth.shape.range = ValueRange::automatic();
  EXPECT_EQ(draw(depth.view(), {0, 0, 0}, Style::boundaries, placement()),
            Bytes({0, 0, 0, 64, 64, 64, 255, 255, 255}));
}

}  // namespace
}  // namespace felzen::test
