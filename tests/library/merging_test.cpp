#include <cmath>

#include <felzen/parameters.hpp>
#include <felzen/segmenter.hpp>
#include <felzen/video.hpp>

#include "cuda/regions/describer.hpp"
#include "host/graph/merging/distance.hpp"
#include "host/graph/merging/msrm.hpp"
#include "tests/support/packed.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

/// Given labels on a grey image.
struct Regions {
  Regions(const Labels& greys, const Labels& labels, int width)
      : image(executor, greys, width),
        resident(executor, labels),
        map{resident.data(), width, image.map.height},
        count(std::ranges::max(labels) + 1) {}

  Description mean_colours() {
    return describer.describe(map, count, descriptors::MeanColours{image.map});
  }
  Labels merged_by_distance() { return merging::merge_by_distance(mean_colours(), 1, 10).cut(); }
  Description pixel_pairs() {
    return describer.describe(map, count, descriptors::PixelPairs{image.map, map});
  }
  float colour_similarity() {
    return merging::colour_similarity(describer.palettes(map, count, image.map), 0, 1);
  }

  Executor executor{OnDevice::placement()};
  PackedImage image;
  DeviceArray<i32> resident;
  Executor::Call call{executor, {}};
  Describer describer{executor};
  LabelMap map;
  u32 count;
};

class Merging : public OnDevice {
 public:
  static Options fine(const AnyMerging& merge = {}, int merge_to = 0) {
    return {.sigma = 0, .k = 20, .min_size = 2, .merge = merge, .merge_to = merge_to};
  }
  static Segmentation segment(const ImageView& image, const Options& options) {
    return Segmenter(options, placement()).segment(image);
  }
  static std::vector<AnyMerging> rules() {
    return {DistanceMerging{}, GreedyMerging{}, MsrmMerging{},
            MsrmMerging{MsrmMerging::Descriptor::diff},
            MsrmMerging{MsrmMerging::Descriptor::colour}};
  }
  static std::string refusal_of(const AnyMerging& merge, int merge_to = 0) {
    return refusal([&] { segment(photograph(8, 8, 1).view(), fine(merge, merge_to)); });
  }
};

TEST_F(Merging, OnlyTheClosestOfFiveStripesJoin) {
  constexpr int kGreys[] = {0, 2, 50, 100, 200};
  Regions stripes(label_image(50, 10, [&](int x, int) { return kGreys[x / 10]; }),
                  label_image(50, 10, [](int x, int) { return x / 10; }), 50);
  const auto distances = merging::distances(stripes.mean_colours());
  EXPECT_NEAR(merging::automatic_threshold(distances, 1), 26.55, 0.005);
  EXPECT_EQ(stripes.merged_by_distance(), (Labels{0, 0, 1, 2, 3}));
}

TEST_F(Merging, TwoLargeRegionsStayApart) {
  const Labels halves = label_image(10, 4, [](int x, int) { return x / 5; });
  EXPECT_EQ(Regions(halves, halves, 10).merged_by_distance(), (Labels{0, 1}));
}

TEST_F(Merging, AnIslandStaysFromTenPixels) {
  for (const int area : {9, 10}) {
    const Labels island =
        label_image(14, 3, [&](int x, int y) { return y == 1 && x > 0 && x <= area; });
    EXPECT_EQ(Regions(island, island, 14).merged_by_distance(), (Labels{0, area == 10}));
  }
}

TEST_F(Merging, TheBorderDistanceIsOfMeansOnItsTwoSides) {
  // The means differ by 30. Across the border the steps are +20 and -4, whose mean is 8.
  Regions pair({0, 10, 30, 70, 0, 34, 30, 34}, {0, 0, 1, 1, 0, 0, 1, 1}, 4);
  EXPECT_NEAR(merging::distances(pair.mean_colours())[0], std::sqrt(3 * 30 * 8), 1e-4);
}

TEST_F(Merging, SimilaritiesHaveTheKnownValues) {
  EXPECT_NEAR(Regions({0, 100, 100, 200}, {0, 0, 1, 1}, 4).colour_similarity(), 0.5, 1e-6);
  for (const Labels& labels : {Labels{0, 0, 0, 1, 1, 1}, Labels{0, 1}}) {
    Labels greys = labels;
    for (int& grey : greys) grey *= 255;
    Regions black_and_white(greys, labels, int(labels.size()));
    const Description pairs = black_and_white.pixel_pairs();
    EXPECT_NEAR(merging::difference_similarity(pairs, 0, 1), 1, 1e-6);
    EXPECT_EQ(merging::sum_and_difference_similarity(pairs, 0, 1), 0);
    EXPECT_EQ(black_and_white.colour_similarity(), 0);
  }
}

TEST_F(Merging, MsrmRangesFromOneRegionToItsInput) {
  const Picture picture = photograph(40, 30, 2);
  using enum MsrmMerging::Descriptor;
  for (const auto descriptor : {sumdiff, diff, colour}) {
    const auto at = [&](double least) {
      return segment(picture.view(), fine(MsrmMerging{descriptor, least}));
    };
    EXPECT_EQ(at(0).segments, 1);
    EXPECT_EQ(at(1.01).labels, segment(picture.view(), fine()).labels);
  }
}

TEST_F(Merging, EveryRuleFindsQuadrantsAmongSuperpixels) {
  const Picture picture = paint(32, 32, 3, [](int x, int y, int c) {
    const int quadrant = x / 16 + y / 16 * 2;
    return quadrant == c || quadrant == 3 ? 250 : 0;
  });
  for (const MergingInfo& way : ways_of_merging()) {
    Options options{.sigma = 0, .method = felzen::Slic{.segments = 16}, .merge = way.defaults};
    // Rounds of MSRM are not in the order of similarity, so it takes its threshold instead.
    if (!std::holds_alternative<MsrmMerging>(options.merge)) options.merge_to = 4;
    EXPECT_EQ(segment(picture.view(), options).labels,
              label_image(32, 32, [](int x, int y) { return x / 16 + y / 16 * 2; }))
        << name_of(options.merge);
  }
}

TEST_F(Merging, CoarsensAnyInputAsOneCpuThreadDoes) {
  Random random(12);
  Segmenter reused({}, placement(3));
  for (int trial = 0; trial < effort(300, 25); ++trial) {
    const Picture picture = random_picture(random, 40);
    Options options = fine();
    if (random.pick({false, false, true})) options.method = felzen::Fcm{};
    options.connectivity = 4;
    options.start_label = random.between(0, 1);
    if (const int colours = picture.shape.colour_channels(); colours != 1 && colours != 3) continue;
    const Segmentation before = segment(picture.view(), options);
    options.merge = rules()[trial % rules().size()];
    const int target = random.pick({0, 0, 1, 5});
    options.merge_to = target;
    reused.set_options(options);
    const Segmentation after = reused.segment(picture.view());
    ASSERT_EQ(after.labels, Segmenter(options, {Device::cpu(), 1}).segment(picture.view()).labels);
    ASSERT_TRUE(refines(before.labels, after.labels)) << trial;
    ASSERT_EQ(after.labels,
              flood_filled(after.labels, picture.shape.width, 4, options.start_label));
    Labels unmasked = before.labels;
    for (int& label : unmasked) label = std::min(label, 0);
    ASSERT_TRUE(refines(after.labels, unmasked)) << trial;
    const int areas = std::ranges::max(flood_filled(unmasked, picture.shape.width, 4)) + 1;
    EXPECT_TRUE(!target || after.segments == std::clamp(target, areas, before.segments)) << trial;
    const bool missed = target && after.segments != target;
    EXPECT_EQ(contains(after.warning, "merge_to"), missed && before.warning.empty()) << trial;
  }
}

TEST_F(Merging, ABackgroundWithManyIslandsReachesAnyCount) {
  const Picture dots =
      paint(61, 41, 1, [](int x, int y, int) { return x % 2 && y % 2 ? 99 + x : 0; });
  for (const AnyMerging& merge : rules()) {
    Options options = fine(merge, 333);
    options.min_size = 1;
    EXPECT_EQ(segment(dots.view(), options).segments, 333);
  }
}

TEST_F(Merging, ABatchAtSeveralScalesEqualsSingleCalls) {
  const Picture pictures[] = {photograph(30, 21, 1), photograph(17, 1, 2, 1)};
  const float scales[] = {10, 90};
  for (const AnyMerging& merge : rules()) {
    const ImageView images[] = {pictures[0].view(), pictures[1].view()};
    Labels labels[4];
    std::vector<LabelView> views;
    for (int i = 0; i < 4; ++i) {
      labels[i].resize(images[i / 2].pixels());
      views.push_back({labels[i].data(), images[i / 2].width, images[i / 2].height});
    }
    Options options = fine(merge);
    Segmenter segmenter(options, placement());
    const std::span<const Result> results = segmenter.segment(images, views, scales);
    for (int i = 0; i < 4; ++i) {
      options.k = scales[i % 2];
      const Segmentation single = segment(images[i / 2], options);
      EXPECT_EQ(labels[i], single.labels);
      EXPECT_EQ(results[i].segments, single.segments);
    }
  }
}

TEST_F(Merging, RefusesWhatItWouldIgnore) {
  EXPECT_EQ(refusal_of(ImpliedMerging{{MsrmMerging::Descriptor::diff}}),
            "merge_descriptor needs merge msrm");
  EXPECT_EQ(refusal_of(NoMerging{}, 3), "merge_to has no effect with merge none");
  EXPECT_EQ(refusal_of(GreedyMerging{.cost = 2}, 3), "merge_cost has no effect with merge_to");
  const Options options = fine({}, 2);
  std::int32_t label = 0;
  EXPECT_TRUE(contains(
      refusal([&] { Segmenter(options, placement()).segment(GraphView{1, {}}, {&label, 1}); }),
      "not a graph"));
}

class Markers : public Merging {
 public:
  // The object touches the top left corner, so that it would be numbered first.
  static bool inside(int x, int y) { return x < 24 && y < 16; }

  Segmentation cut(Options options = {}) const {
    ImageView image = picture.view();
    image.markers.data = markers.data();
    options.sigma = 0;
    options.method = felzen::Slic{.segments = 24};
    return segment(image, options);
  }

  Picture picture =
      paint(48, 32, 3, [](int x, int y, int c) { return (inside(x, y) == (c == 0)) * 200; });
  std::vector<Marker> markers = std::vector<Marker>(std::size_t{48} * 32);
};

TEST_F(Markers, SpreadToTheObjectAndTheBackground) {
  markers[48 * 3 + 3] = Marker::object;
  markers[48 * 30 + 45] = Marker::background;
  for (const auto descriptor :
       {MsrmMerging::Descriptor::sumdiff, MsrmMerging::Descriptor::colour}) {
    for (const int start : {0, 1}) {
      const Segmentation result =
          cut({.start_label = start, .merge = ImpliedMerging{{descriptor}}});
      EXPECT_EQ(result.labels,
                label_image(48, 32, [&](int x, int y) { return inside(x, y) + start; }));
      EXPECT_EQ(result.segments, 2);
    }
  }
  EXPECT_EQ(refusal([&] { cut({.merge = GreedyMerging{}}); }), "merge must be msrm with markers");
  EXPECT_TRUE(contains(refusal([&] { cut({.merge_to = 2}); }), "cannot go with markers"));
}

TEST_F(Markers, MustShowBothKindsApart) {
  markers[0] = Marker::object;
  EXPECT_TRUE(contains(refusal([&] { cut(); }), "no background"));
  markers[1] = Marker::background;
  EXPECT_TRUE(contains(refusal([&] { cut(); }), "same segments"));
  markers[900] = Marker{255};
  EXPECT_TRUE(contains(refusal([&] { cut(); }), "must be 0 (none)"));
}

TEST_F(Markers, AreRefusedInVideoWhichMergesAllTheSame) {
  const Options options = fine({}, 1);
  VideoSegmenter video(options, {}, placement());
  ImageView frame = picture.view();
  video.submit(frame);
  EXPECT_EQ(video.collect().segments, 1);
  frame.markers.data = markers.data();
  EXPECT_TRUE(contains(refusal([&] { video.submit(frame); }), "not for video"));
}

}  // namespace
}  // namespace felzen::test
