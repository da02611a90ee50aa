#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include <felzen/video.hpp>

#include "cuda/video/tracker.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/video.hpp"

namespace felzen::test {
namespace {

using Video = OnDevice;

TEST_F(Video, FramesComeInOrderWithTheirExactPartitions) {
  Random random(2);
  std::vector<Picture> pictures(effort(60, 14));
  for (std::size_t i = 0; i < pictures.size(); ++i)
    pictures[i] = i % 7 < 4 ? photograph(50, 40, i) : random_picture(random, 50);
  for (const bool stable_ids : {false, true}) {
    VideoSegmenter stream({}, {.stable_ids = stable_ids, .in_flight = 3}, placement());
    const std::vector<Frame> frames = play(stream, pictures);
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const Labels labels = labels_of(frames[i]);
      ASSERT_EQ(frames[i].index, std::int64_t(i));
      ASSERT_EQ(stable_ids ? numbered(labels) : labels, oracle(pictures[i].view(), {})) << i;
      ASSERT_EQ(frames[i].segments, segment_count(labels)) << i;
    }
  }
}

TEST_F(Video, AStillSceneKeepsEveryIdAndColour) {
  VideoSegmenter stream({.start_label = 1}, {.smoothing = 0.8f, .style = Style::random},
                        placement());
  const Picture picture = photograph(80, 60, 4);
  const std::vector<Frame> frames = play(stream, std::vector(5, picture));
  for (const Frame& frame : frames) {
    EXPECT_EQ(labels_of(frame), oracle(picture.view(), {.start_label = 1}));
    EXPECT_TRUE(
        std::equal(frame.picture.data, frame.picture.data + 80 * 60 * 3, frames[0].picture.data));
  }
}

TEST_F(Video, EachOfUnexpectedlyManySegmentsHasItsMean) {
  Random random(4);
  const Picture noise = paint(150, 120, 3, [&](int, int, int) { return random.between(0, 255); });
  VideoSegmenter stream({.sigma = 0, .k = 0, .min_size = 1}, {.style = Style::mean}, placement());
  const Frame frame = play(stream, {noise}).front();
  EXPECT_GT(frame.segments, 17000);
  EXPECT_TRUE(std::equal(noise.bytes.begin(), noise.bytes.end(), frame.picture.data));
}

TEST_F(Video, AMovingSquareKeepsItsId) {
  // It sinks past a still one, which changes their order of appearance. Even a square that mostly
  // lands on background keeps its id.
  for (const int side : {3, 12}) {
    std::vector<Picture> pictures;
    for (int top = 2; top < 30; top += 2)
      pictures.push_back(paint(48, 48, 1, [&](int x, int y, int) {
        if (x >= 4 && x < 4 + side && y >= top && y < top + side) return 250;
        return x >= 30 && x < 40 && y >= 15 && y < 25 ? 120 : 0;
      }));
    VideoSegmenter stream({.sigma = 0, .min_size = 1}, {}, placement());
    for (const Frame& frame : play(stream, pictures)) {
      const Labels labels = labels_of(frame);
      EXPECT_EQ(labels[0], 0);
      EXPECT_EQ(labels[(2 + 2 * frame.index) * 48 + 4], 1);
      EXPECT_EQ(labels[20 * 48 + 35], 2);
    }
  }
}

/// Tracks frames of one row, in which nothing moves.
class StillTracker {
 public:
  StillTracker(const Placement& placement, i32 first_id)
      : executor_(placement), tracker_(executor_, first_id) {}

  Labels follow(const Labels& labels) {
    last_.resize(labels.size(), kMaskedLabel);
    const DeviceArray<i32> carried(executor_, std::exchange(last_, labels));
    const DeviceArray<i32> segments(executor_, labels);
    const DeviceArray<i32> ids(executor_, labels);
    const DeviceArray<i32> count(executor_, {segment_count(labels)});
    do {
      const Executor::Call call(executor_, {});
      tracker_.enqueue(executor_, {{segments.data(), int(labels.size()), 1}, count.data()},
                       carried.data(), ids.data());
      executor_.wait();
    } while (!tracker_.commit());
    return ids.fetch();
  }

 private:
  Executor executor_;
  Tracker tracker_;
  Labels last_;
};

TEST_F(Video, TheLargerPartInheritsAndNoIdReturns) {
  StillTracker tracker(placement(), 0);
  EXPECT_EQ(tracker.follow({0, 0, 0, 0, 1, -1}), Labels({0, 0, 0, 0, 1, -1}));
  EXPECT_EQ(tracker.follow({0, 1, 1, 1, 2, 3}), Labels({2, 0, 0, 0, 1, 3}));
  EXPECT_EQ(tracker.follow({0, 0, 0, 0, 0, 0}), Labels({0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(tracker.follow({0, 0, 0, 0, 0, 1}), Labels({0, 0, 0, 0, 0, 4}));
}

TEST_F(Video, AFrameThatOutgrowsTheTablesKeepsItsIds) {
  constexpr int kPixels = 40000;
  Labels halves(kPixels);
  std::fill(halves.begin() + kPixels / 2, halves.end(), 1);
  Labels specks(kPixels, kPixels / 2);
  std::iota(specks.begin(), specks.begin() + kPixels / 2, 0);
  // The first speck wins the tie for the first half's id, and the second half keeps its own.
  Labels expected(kPixels, 1);
  std::iota(expected.begin(), expected.begin() + kPixels / 2, 1);
  expected[0] = 0;
  StillTracker tracker(placement(), 0);
  EXPECT_EQ(tracker.follow(halves), halves);
  EXPECT_EQ(tracker.follow(specks), expected);
  EXPECT_EQ(tracker.follow(specks), expected);
}

TEST_F(Video, IdsWrapAroundThoseInUse) {
  constexpr i32 kLast = std::numeric_limits<i32>::max() - 1;
  StillTracker tracker(placement(), kLast);
  EXPECT_EQ(tracker.follow({0, 0, 0, 1}), Labels({kLast, kLast, kLast, 1}));
  EXPECT_EQ(tracker.follow({0, 0, 1, 2}), Labels({kLast, kLast, 2, 1}));
}

TEST_F(Video, Nv12InDeviceMemoryHasItsStandardColours) {
  // Three columns and rows, in pitches of 8: BT.709 red, then white, over green, then black.
  std::vector<u8> planes(40, 99);
  const auto put = [&](int at, std::vector<u8> bytes) {
    std::ranges::copy(bytes, planes.begin() + at);
  };
  put(0, {63, 63, 235});
  put(8, {63, 63, 235});
  put(16, {173, 173, 16});
  put(24, {102, 240, 128, 128});
  put(32, {42, 26, 128, 128});
  Executor executor(placement());
  const DeviceArray<u8> resident(executor, planes);
  VideoSegmenter stream({.sigma = 0, .k = 1, .min_size = 1}, {.style = Style::mean}, placement());
  stream.submit(Nv12View{resident.data(), resident.data() + 24, 8, 8, 3, 3, executor.memory()});
  const Frame frame = stream.collect();
  EXPECT_EQ(labels_of(frame), Labels({0, 0, 1, 0, 0, 1, 2, 2, 3}));
  const std::pair<int, std::array<int, 3>> colours[] = {
      {0, {255, 0, 0}}, {2, {255, 255, 255}}, {6, {0, 255, 0}}, {8, {0, 0, 0}}};
  for (const auto& [pixel, rgb] : colours)
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(frame.picture.data[3 * pixel + c], rgb[c], 1);
}

TEST_F(Video, ABadFrameFailsAlone) {
  const Picture good = photograph(30, 20, 1);
  const Picture bad = paint<float>(30, 20, 3, [](int, int, int) { return 99; });
  VideoSegmenter stream({}, {.in_flight = 3}, placement());
  EXPECT_THROW(stream.collect(), InvalidInput);
  for (const Picture* picture : {&good, &bad, &good}) stream.submit(picture->view());
  EXPECT_THROW(stream.submit(good.view()), InvalidInput);
  const Labels first = labels_of(stream.collect());
  EXPECT_THROW(stream.collect(), InvalidInput);
  EXPECT_EQ(labels_of(stream.collect()), first);
  stream.submit(good.view());  // Left in flight for the destructor.
}

TEST_F(Video, NewOptionsApplyToLaterFrames) {
  const Picture picture = photograph(40, 30, 1);
  VideoSegmenter stream({}, {.stable_ids = false, .in_flight = 2}, placement());
  stream.submit(picture.view());
  stream.set_options({.k = 5});
  stream.submit(picture.view());
  EXPECT_EQ(labels_of(stream.collect()), oracle(picture.view(), {}));
  EXPECT_EQ(labels_of(stream.collect()), oracle(picture.view(), {.k = 5}));
}

}  // namespace
}  // namespace felzen::test
