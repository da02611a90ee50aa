#include <algorithm>
#include <map>

#include <felzen/presets.hpp>

#include "cuda/primitives/components.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/video.hpp"

namespace felzen::test {
namespace {

using SteadyVideo = OnDevice;

constexpr int kWidth = 96;
constexpr int kHeight = 72;

/// A camera that moves by whole pixels over a scene, with fresh noise in each frame.
std::vector<Picture> pan(int frames, int step_x, int step_y, int noise, unsigned seed = 1) {
  const Picture scene = photograph(kWidth + frames * step_x, kHeight + frames * step_y, seed);
  Random random(seed);
  std::vector<Picture> pictures(frames);
  for (int t = 0; t < frames; ++t)
    pictures[t] = paint(kWidth, kHeight, 3, [&](int x, int y, int c) {
      const double level = sample_at(scene.view(), x + t * step_x, y + t * step_y, c);
      return std::clamp(int(level) + random.between(-noise, noise), 0, 255);
    });
  return pictures;
}

/// The share of the scene's points whose id changes from one frame of a pan to the next.
double change(const std::vector<Frame>& frames, int step_x, int step_y) {
  double changed = 0;
  double points = 0;
  for (std::size_t t = 1; t < frames.size(); ++t)
    for (int y = 0; y + step_y < kHeight; ++y)
      for (int x = 0; x + step_x < kWidth; ++x, ++points)
        changed += frames[t].labels.data[y * kWidth + x] !=
                   frames[t - 1].labels.data[(y + step_y) * kWidth + x + step_x];
  return changed / points;
}

std::map<int, int> areas_of(const Labels& labels) {
  std::map<int, int> areas;
  for (const int label : labels)
    if (label >= 0) ++areas[label];
  return areas;
}

int connected_parts(const Frame& frame, int connectivity) {
  Executor executor({Device::cpu()});
  Labels parts(frame.labels.pixels());
  i32 count = 0;
  ComponentFinder(executor).find({frame.labels.data, frame.labels.width, frame.labels.height},
                                 connectivity, {parts.data(), &count});
  return count;
}

TEST_F(SteadyVideo, IdsFollowSegmentsThatMoveFartherThanTheirWidth) {
  const auto level = [](int x, int y) { return int(hash(hash(x / 6 * 1000 + y / 6 + 1)) >> 24); };
  std::vector<Picture> pictures(4);
  for (int t = 0; t < 4; ++t)
    pictures[t] =
        paint(kWidth, kHeight, 1, [&](int x, int y, int) { return level(x + 8 * t, y + 2 * t); });
  VideoSegmenter stream({.sigma = 0, .k = 0, .min_size = 1}, {}, placement());
  EXPECT_LT(change(play(stream, pictures), 8, 2), 0.02);
}

TEST_F(SteadyVideo, SmoothingCutsTheFlickerOfANoisyPan) {
  const std::vector<Picture> pictures = pan(effort(16, 8), 2, 1, 12);
  VideoSegmenter plain({.k = 60}, {}, placement());
  VideoSegmenter steady({.k = 60}, {.smoothing = 0.5}, placement());
  EXPECT_LT(change(play(steady, pictures), 2, 1), 0.5 * change(play(plain, pictures), 2, 1));
}

TEST_F(SteadyVideo, ACutStartsAfresh) {
  std::vector<Picture> pictures = pan(3, 1, 0, 4);
  pictures.push_back(pan(1, 0, 0, 4, 7).front());
  for (const float smoothing : {0.f, 0.9f}) {
    VideoSegmenter stream({}, {.smoothing = smoothing}, placement());
    const std::vector<Frame> frames = play(stream, pictures);
    EXPECT_EQ(numbered(labels_of(frames[3])), oracle(pictures[3].view(), {}));
    EXPECT_GT(std::ranges::min(labels_of(frames[3])), std::ranges::max(labels_of(frames[2])));
  }
}

TEST_F(SteadyVideo, AThingStaysWholeAndLeavesNoTrail) {
  const auto in_square = [](int x, int y, int t) {
    return x >= 4 + 7 * t && x < 24 + 7 * t && y >= 20 + t && y < 40 + t;
  };
  std::vector<Picture> pictures(9);
  for (int t = 0; t < 9; ++t)
    pictures[t] = paint(kWidth, kHeight, 3,
                        [&](int x, int y, int c) { return in_square(x, y, t) ? 60 * c : 150 + x; });
  VideoSegmenter stream({.sigma = 0}, {.smoothing = 0.5}, placement());
  for (const Frame& frame : play(stream, pictures)) {
    Labels expected(frame.labels.pixels());
    for (int i = 0; i < std::ssize(expected); ++i)
      expected[i] = in_square(i % kWidth, i / kWidth, int(frame.index));
    EXPECT_EQ(labels_of(frame), expected) << frame.index;
  }
}

TEST_F(SteadyVideo, ABorderThatTheFramesNoLongerHaveGoesInTime) {
  const Picture stripes = paint(12, 8, 1, [](int x, int, int) { return x < 4 ? 100 : 116; });
  VideoSegmenter stream({.sigma = 0, .k = 10}, {.smoothing = 0.2f}, placement());
  EXPECT_EQ(play(stream, {stripes}).back().segments, 2);
  stream.set_options({.sigma = 0, .k = 5000});
  const std::vector<Frame> frames = play(stream, std::vector(8, stripes));
  EXPECT_EQ(frames.front().segments, 2);
  EXPECT_EQ(frames.back().segments, 1);
}

TEST_F(SteadyVideo, AFaintBorderGoesAtOnceOnlyAroundAThinPiece) {
  for (const auto& [width, segments] : {std::pair(3, 1), std::pair(30, 2)}) {
    const Picture wall =
        paint(80, 8, 1, [edge = width](int x, int, int) { return x < edge ? 100 : 104; });
    VideoSegmenter stream({.sigma = 0, .k = 1}, {.smoothing = 0.5}, placement());
    EXPECT_EQ(play(stream, {wall}).back().segments, 2);
    stream.set_options({.sigma = 0, .k = 50000});
    EXPECT_EQ(play(stream, {wall}).back().segments, segments);
  }
}

TEST_F(SteadyVideo, KeepsFhsPromisesOnAnyInputAsOneCpuThreadDoes) {
  Random random(11);
  for (int round = 0; round < effort(40, 6); ++round) {
    const Options options = random_options(random);
    std::vector<Picture> pictures = pan(3, random.between(0, 5), random.between(0, 3), 20, round);
    for (Picture& picture : pictures)
      for (int i = 0; round % 3 == 0 && i < kWidth * kHeight; ++i)
        picture.mask.push_back(i % kWidth > 9);
    pictures.push_back(random_picture(random, 40));
    pictures.push_back(pictures.back());
    VideoOptions video{.stable_ids = round % 2 == 0, .smoothing = random.pick({0.1f, 0.5f, 0.99f})};
    VideoSegmenter stream(options, video, placement());
    video.in_flight = 1;
    VideoSegmenter serial(options, video, {Device::cpu(), 1});
    const std::vector<Frame> frames = play(stream, pictures);
    const std::vector<Frame> expected = play(serial, pictures);
    for (std::size_t t = 0; t < frames.size(); ++t) {
      SCOPED_TRACE(testing::Message() << "round " << round << ", frame " << t);
      const Labels labels = labels_of(frames[t]);
      const Labels own = oracle(pictures[t].view(), options);
      ASSERT_EQ(labels, labels_of(expected[t]));
      ASSERT_EQ(frames[t].segments, std::ssize(areas_of(labels)));
      ASSERT_EQ(frames[t].segments, connected_parts(frames[t], options.connectivity));
      ASSERT_TRUE(video.stable_ids || labels == numbered(labels, options.start_label));
      const std::map<int, int> areas = areas_of(labels);
      const std::map<int, int> own_areas = areas_of(own);
      for (std::size_t i = 0; i < labels.size(); ++i) {
        ASSERT_EQ(labels[i] < 0, own[i] < 0);
        ASSERT_TRUE(own[i] < 0 ||
                    areas.at(labels[i]) >= std::min(options.min_size, own_areas.at(own[i])));
      }
    }
  }
}

TEST_F(SteadyVideo, FollowsEveryMethodAndPreset) {
  const std::vector<Options> recipes = {preset("objects"),
                                        preset("grains"),
                                        {.method = FhKnn{}},
                                        {.method = FhChannels{}},
                                        {.method = Slic{.segments = 30}},
                                        {.method = Ers{.segments = 30}},
                                        {.method = Ants{.segments = 60}},
                                        {.method = Nlfcm{}},
                                        {.method = Fcm{.label_by = LabelBy::whole_class}}};
  const std::vector<Picture> pictures = pan(effort(6, 2), 2, 1, 12);
  for (const Options& options : recipes) {
    SCOPED_TRACE(name_of(options.method));
    VideoSegmenter plain(options, {}, {Device::cpu()});
    VideoSegmenter steady(options, {.smoothing = 0.5}, placement());
    const std::vector<Frame> alone = play(plain, pictures);
    const std::vector<Frame> frames = play(steady, pictures);
    EXPECT_EQ(labels_of(frames[0]), labels_of(alone[0]));
    EXPECT_LE(change(frames, 2, 1), change(alone, 2, 1));
    EXPECT_LE(frames.back().segments, 2 * alone.back().segments);
  }
}

TEST_F(SteadyVideo, AFrameThatOutgrowsTheTablesIsWhole) {
  Random random(4);
  const Picture noise = paint(160, 120, 3, [&](int, int, int) { return random.between(0, 255); });
  const Picture flat = paint(160, 120, 3, [](int, int, int) { return 9; });
  const Options options{.sigma = 0, .k = 0, .min_size = 1};
  VideoSegmenter stream(options, {.stable_ids = false, .smoothing = 0.5}, placement());
  const std::vector<Frame> frames = play(stream, {flat, noise, flat});
  EXPECT_EQ(labels_of(frames[1]), oracle(noise.view(), options));
  EXPECT_EQ(frames[2].segments, 1);
}

}  // namespace
}  // namespace felzen::test
