// Sample types, ranges, masks, and what is refused.
#include <cmath>
#include <limits>

#include <felzen/segmenter.hpp>

#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

class Input : public OnDevice {
 public:
  static Segmentation segment(const Picture& picture, const Options& options = {}) {
    return Segmenter(options, placement()).segment(picture.view());
  }
  static std::string refusal_of(const Picture& picture) {
    return refusal([&] { segment(picture); });
  }

  const Picture bytes = photograph(61, 47, 9);
  static constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
};

TEST_F(Input, OnePictureInAnyTypeHasTheSameLabels) {
  const Segmentation expected = segment(bytes);
  EXPECT_GT(expected.segments, 3);
  EXPECT_EQ(segment(convert<std::uint16_t>(bytes, [](double v) { return v * 257; })).labels,
            expected.labels);
  EXPECT_EQ(segment(convert<float>(bytes, [](double v) { return v / 255; })).labels,
            expected.labels);
  EXPECT_EQ(segment(convert<double>(bytes, [](double v) { return v / 255; })).labels,
            expected.labels);
  Picture elevation = convert<std::int64_t>(bytes, [](double v) { return v * 4 + 5e12; });
  elevation.shape.range = ValueRange::between(5e12, 5e12 + 1020);
  EXPECT_EQ(segment(elevation).labels, expected.labels);
}

TEST_F(Input, BgrGivesTheLabelsOfRgb) {
  Picture swapped =
      paint(61, 47, 3, [&](int x, int y, int c) { return sample_at(bytes.view(), x, y, 2 - c); });
  swapped.shape.order = ChannelOrder::bgr;
  EXPECT_EQ(segment(swapped).labels, segment(bytes).labels);
}

TEST_F(Input, AnAmbiguousRangeIsShownWithItsRemedies) {
  Picture floats = paint<float>(16, 16, 1, [](int x, int y, int) { return y * 16 + x; });
  const std::string message = refusal_of(floats);
  for (const char* part : {"0..255", "--range 0:255", "--range LO:HI", "--range auto"})
    EXPECT_TRUE(contains(message, part)) << message;
  EXPECT_TRUE(
      contains(refusal_of(paint<std::int16_t>(2, 1, 1, [](int x, int, int) { return x * 9 - 4; })),
               "-4..5"));
  EXPECT_TRUE(contains(refusal_of(paint<float>(2, 1, 1, [](int x, int, int) { return x * 2 - 1; })),
                       "-1..1"));

  floats.shape.range = ValueRange::automatic();
  const Segmentation automatic = segment(floats, {.k = 5});
  EXPECT_EQ(automatic.range, ValueRange::between(0, 255));
  EXPECT_EQ(automatic.labels,
            segment(convert<std::uint8_t>(floats, [](double v) { return v; }), {.k = 5}).labels);
}

TEST_F(Input, ASliverOfSixteenBitsIsNamedAndKeepsItsPrecision) {
  Picture sliver =
      paint<std::uint16_t>(20, 20, 1, [](int x, int, int) { return x < 10 ? 291 : 694; });
  const std::string message = refusal_of(sliver);
  EXPECT_TRUE(contains(message, "291..694") && contains(message, "--range 0:1023")) << message;
  sliver.shape.range = ValueRange::automatic();
  const Segmentation stretched = segment(sliver, {.sigma = 0});
  EXPECT_EQ(stretched.segments, 2);
  EXPECT_EQ(stretched.warning, "");

  const Picture one_apart =
      paint<std::uint16_t>(20, 20, 1, [](int x, int, int) { return 30000 + x / 10; });
  EXPECT_EQ(segment(one_apart, {.sigma = 0, .k = 0.1f}).segments, 2);
}

TEST_F(Input, TheFirstUnmaskedNanIsLocated) {
  for (const float bad : {kNan, std::numeric_limits<float>::infinity()}) {
    Picture picture = paint<float>(40, 30, 2, [&](int x, int y, int c) {
      return (x == 7 && y == 5 && c == 1) || (x == 3 && y == 20) ? bad : 0.5f;
    });
    EXPECT_TRUE(contains(refusal_of(picture), "x = 7, y = 5"));
    picture.mask.assign(40 * 30, 1);
    picture.mask[5 * 40 + 7] = 0;
    EXPECT_TRUE(contains(refusal_of(picture), "x = 3, y = 20"));
    picture.mask[20 * 40 + 3] = 0;
    EXPECT_EQ(segment(picture).segments, 1);
  }
}

TEST_F(Input, SamplesThatWouldOverflowAreRefused) {
  Picture picture = paint<float>(4, 4, 1, [](int x, int, int) { return x ? 1.f : -3.4e38f; });
  picture.shape.range = ValueRange::between(0, 100);
  EXPECT_TRUE(contains(refusal_of(picture), "too far outside"));
}

TEST_F(Input, ARectangularMaskActsAsACrop) {
  const auto inside = [](int x, int y) { return x >= 9 && x < 50 && y >= 6 && y < 40; };
  Random random(1);
  Picture masked = paint(61, 47, 3, [&](int x, int y, int c) {
    return inside(x, y) ? sample_at(bytes.view(), x, y, c) : random.between(0, 255);
  });
  masked.mask = paint(61, 47, 1, [&](int x, int y, int) { return inside(x, y); }).bytes;
  const Labels cropped = segment(paint(41, 34, 3, [&](int x, int y, int c) {
                           return sample_at(bytes.view(), x + 9, y + 6, c);
                         })).labels;
  Labels expected;
  for (int y = 0; y < 47; ++y)
    for (int x = 0; x < 61; ++x)
      expected.push_back(inside(x, y) ? cropped[(y - 6) * 41 + x - 9] : kMaskedLabel);
  EXPECT_EQ(segment(masked).labels, expected);

  Picture transparent = paint(61, 47, 4, [&](int x, int y, int c) {
    if (c < 3) return int(sample_at(masked.view(), x, y, c));
    return inside(x, y) ? random.between(1, 255) : 0;
  });
  transparent.shape.alpha = true;
  EXPECT_EQ(segment(transparent).labels, expected);

  masked.mask.assign(masked.mask.size(), 0);
  const Segmentation nothing = segment(masked);
  EXPECT_EQ(nothing.segments, 0);
  EXPECT_EQ(nothing.labels, Labels(61 * 47, kMaskedLabel));
}

TEST_F(Input, TheSeventhBandCounts) {
  const Picture bands =
      paint(32, 32, 7, [](int x, int, int c) { return c == 6 && x >= 16 ? 200 : 9; });
  EXPECT_EQ(segment(bands, {.sigma = 0}).segments, 2);
}

TEST_F(Input, BadOptionsAreNamed) {
  const std::pair<Options, const char*> cases[] = {{{.sigma = -1}, "sigma"},
                                                   {{.sigma = kNan}, "sigma"},
                                                   {{.sigma = 1e9f}, "sigma"},
                                                   {{.k = -1}, "k must"},
                                                   {{.k = kNan}, "k must"},
                                                   {{.min_size = -1}, "min_size"},
                                                   {{.connectivity = 6}, "connectivity"},
                                                   {{.start_label = 2}, "start_label"}};
  for (const auto& bad : cases)
    EXPECT_TRUE(contains(refusal([&] { Segmenter(bad.first, placement()); }), bad.second));
}

TEST_F(Input, BadViewsAreRefusedBeforeAnyAllocation) {
  Segmenter segmenter({}, placement());
  const auto refuses = [&](auto change) {
    ImageView image = bytes.view();
    change(image);
    return refusal([&] { segmenter.segment(image); }) != "(accepted)";
  };
  EXPECT_TRUE(refuses([](ImageView& image) { image.width = image.height = 100000; }));
  EXPECT_TRUE(refuses([](ImageView& image) { image.width = 0; }));
  EXPECT_TRUE(refuses([](ImageView& image) { image.channels = 0; }));
  EXPECT_TRUE(refuses([](ImageView& image) { image.data = nullptr; }));
  EXPECT_TRUE(refuses([](ImageView& image) { image.range = ValueRange::between(5, 5); }));
  EXPECT_TRUE(refuses([](ImageView& image) {
    image.type = SampleType::u16;
    image.strides = Strides{61, 2, 2};
  }));
  Labels labels(61 * 47);
  EXPECT_THROW(segmenter.segment(bytes.view(), {labels.data(), 47, 61}), InvalidInput);
  EXPECT_EQ(segmenter.workspace_bytes(), 0u);
}

TEST_F(Input, BadEdgesAreNamed) {
  Segmenter segmenter({}, placement());
  Labels labels(3);
  for (const WeightedEdge bad : {WeightedEdge{0, 3, 1}, {-1, 0, 1}, {0, 1, -1}, {0, 1, kNan}}) {
    const EdgeList graph{3, {{0, 1, 2}, bad}};
    EXPECT_TRUE(
        contains(refusal([&] { segmenter.segment(graph.view(), {labels.data(), 3}); }), "edge 1 "));
  }
  segmenter.segment(EdgeList{3, {{0, 2, -0.f}}}.view(), {labels.data(), 3});
  EXPECT_EQ(labels, Labels({0, 1, 0}));
}

}  // namespace
}  // namespace felzen::test
