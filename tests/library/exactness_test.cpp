// Seeded comparisons with the oracle, and examples with known answers.
#include <thread>

#include <felzen/segmenter.hpp>

#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

using Exactness = OnDevice;

TEST_F(Exactness, TwoHalvesJoinExactlyAtTheirThreshold) {
  // Each half has 8 pixels and no internal difference, so a step of 10 needs k / 8 >= 10.
  const Picture halves = paint(4, 4, 1, [](int x, int, int) { return x < 2 ? 0 : 10; });
  Segmenter segmenter({.sigma = 0, .k = 79.9f, .min_size = 0}, placement());
  EXPECT_EQ(segmenter.segment(halves.view()).labels,
            Labels({0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1}));
  segmenter.set_options({.sigma = 0, .k = 80, .min_size = 0});
  EXPECT_EQ(segmenter.segment(halves.view()).segments, 1);
}

TEST_F(Exactness, DiagonalsConnectOnlyWithEightNeighbours) {
  const Picture board = paint(2, 2, 1, [](int x, int y, int) { return (x + y) % 2 * 255; });
  Segmenter segmenter({.sigma = 0, .k = 1, .min_size = 0}, placement());
  EXPECT_EQ(segmenter.segment(board.view()).labels, Labels({0, 1, 1, 0}));
  segmenter.set_options({.sigma = 0, .k = 1, .min_size = 0, .connectivity = 4, .start_label = 1});
  EXPECT_EQ(segmenter.segment(board.view()).labels, Labels({1, 2, 3, 4}));
}

TEST_F(Exactness, RandomImagesOnAReusedSegmenter) {
  Segmenter segmenter({}, placement());
  for (int seed = 0; seed < effort(1500, 120); ++seed) {
    Random random(seed);
    segmenter.set_options(random_options(random));
    const Picture picture = random_picture(random, seed % 12 ? 50 : effort(400, 110));
    const Segmentation result = segmenter.segment(picture.view());
    ASSERT_EQ(result.labels, oracle(picture.view(), segmenter.options())) << "seed " << seed;
    ASSERT_EQ(result.segments, segment_count(result.labels)) << "seed " << seed;
  }
}

TEST_F(Exactness, SinglePixelsRowsAndColumns) {
  Segmenter segmenter({.k = 20, .min_size = 3}, placement());
  for (const auto& [width, height] :
       {std::pair{1, 1}, {1, 2}, {2, 1}, {1, 777}, {777, 1}, {2, 333}}) {
    const Picture picture = photograph(width, height, 7);
    EXPECT_EQ(segmenter.segment(picture.view()).labels, oracle(picture.view(), segmenter.options()))
        << width << " x " << height;
  }
}

TEST_F(Exactness, BlursWiderThanTheImage) {
  const Picture picture = photograph(37, 23, 3);
  for (const Convention convention :
       {Convention::original, Convention::scikit_image, Convention::opencv}) {
    const Options options{.sigma = 100, .k = 0.002f, .min_size = 2, .convention = convention};
    EXPECT_EQ(Segmenter(options, placement()).segment(picture.view()).labels,
              oracle(picture.view(), options));
  }
}

TEST_F(Exactness, ALargeImageOnAnyNumberOfThreads) {
  const Picture picture = photograph(effort(1283, 150), effort(721, 100), 5);
  const Labels expected = oracle(picture.view(), {});
  for (const int threads : {1, 2, 3, 16}) {
    Placement shared = placement(threads);
    shared.gpu_sharers = threads;
    EXPECT_EQ(Segmenter({}, shared).segment(picture.view()).labels, expected) << threads;
  }
}

// Noise at small scales leaves enough edges for threads to share the CPU's sweep.
TEST_F(Exactness, ThreadsShareBothPassesOverManyEdges) {
  if (on_gpu()) GTEST_SKIP() << "a GPU has no threads to vary";
  Random random(9);
  const Picture noise = paint(560, 400, 1, [&](int, int, int) { return random.between(0, 40); });
  for (const float k : {0.f, 3.f, 30.f}) {
    const Options options{.sigma = k == 3 ? 0.f : 0.5f, .k = k};
    const Labels expected = oracle(noise.view(), options);
    for (const int threads : {2, 4})
      EXPECT_TRUE(Segmenter(options, placement(threads)).segment(noise.view()).labels == expected)
          << k << ' ' << threads;
  }
}

// Few levels make many weights equal, and equal to thresholds, also where tiles meet.
TEST_F(Exactness, TiesAcrossTilesAtTwoScales) {
  for (int seed = 0; seed < effort(24, 2); ++seed) {
    Random random(seed);
    const int top = random.pick({1, 3, 8});
    const int block = random.pick({1, 2, 5});
    const Picture coarse =
        paint(200, 200, 1, [&](int, int, int) { return random.between(0, top); });
    const Picture picture = paint(effort(190, 60), effort(170, 50), 1, [&](int x, int y, int) {
      return coarse.bytes[y / block * 200 + x / block];
    });
    const std::vector<float> scales{random.pick({0.f, 1.f, 2.f}), random.pick({1.f, 4.f, 24.f})};
    Options options{
        .sigma = 0, .min_size = random.pick({0, 7}), .connectivity = random.pick({4, 8})};
    const ImageView image = picture.view();
    std::vector<Labels> labels(2, Labels(image.pixels()));
    const std::vector<LabelView> outputs{{labels[0].data(), image.width, image.height},
                                         {labels[1].data(), image.width, image.height}};
    Segmenter(options, placement()).segment({&image, 1}, outputs, scales);
    for (std::size_t i = 0; i < scales.size(); ++i) {
      options.k = scales[i];
      ASSERT_TRUE(labels[i] == oracle(image, options)) << "seed " << seed;
    }
  }
}

TEST_F(Exactness, MixedBatchesAtSeveralScales) {
  Segmenter segmenter({}, placement(3));
  for (int seed = 0; seed < effort(100, 10); ++seed) {
    Random random(seed);
    Options options = random_options(random);
    segmenter.set_options(options);
    std::vector<float> scales(random.between(1, 3));
    for (float& k : scales) k = random_options(random).k;
    std::vector<Picture> pictures(seed == 0 ? 60 : random.between(1, 6));
    std::vector<ImageView> images;
    std::vector<Labels> labels(pictures.size() * scales.size());
    std::vector<LabelView> outputs;
    for (Picture& picture : pictures) {
      picture = random_picture(random, seed == 0 ? 9 : effort(200, 50));
      images.push_back(picture.view());
      for (std::size_t scale = 0; scale < scales.size(); ++scale) {
        labels[outputs.size()].resize(picture.shape.pixels());
        outputs.push_back(
            {labels[outputs.size()].data(), picture.shape.width, picture.shape.height});
      }
    }
    const std::span<const Result> results = segmenter.segment(images, outputs, scales);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      options.k = scales[i % scales.size()];
      ASSERT_EQ(labels[i], oracle(images[i / scales.size()], options)) << "seed " << seed;
      ASSERT_EQ(results[i].segments, segment_count(labels[i])) << "seed " << seed;
    }
  }
}

TEST_F(Exactness, RandomGraphs) {
  Segmenter segmenter({}, placement());
  for (int seed = 0; seed < effort(400, 30); ++seed) {
    Random random(seed);
    segmenter.set_options(random_options(random));
    const EdgeList graph = random_graph(random, seed % 10 ? 300 : effort(30000, 3000));
    Labels labels(graph.nodes);
    const Result result = segmenter.segment(graph.view(), {labels.data(), graph.nodes});
    ASSERT_EQ(labels, oracle(graph, segmenter.options())) << "seed " << seed;
    ASSERT_EQ(result.segments, segment_count(labels)) << "seed " << seed;
  }
}

TEST_F(Exactness, TheWorstCaseChain) {
  const int stairs = effort(250, 140);
  const EdgeList chain = staircase(stairs, effort(1000, 150));
  const Options options{.k = float(effort(300, 145))};
  Labels labels(chain.nodes);
  Segmenter segmenter(options, placement());
  EXPECT_EQ(segmenter.segment(chain.view(), {labels.data(), chain.nodes}).segments, stairs);
  EXPECT_EQ(labels, oracle(chain, options));
}

TEST_F(Exactness, SeparateSegmentersOnSeparateThreads) {
  bool exact[3] = {};
  {
    std::vector<std::jthread> threads;
    for (bool& result : exact) {
      threads.emplace_back([&result, seed = unsigned(threads.size())] {
        const Picture picture = photograph(effort(400, 50), effort(300, 40), seed);
        const Labels expected = oracle(picture.view(), {});
        Segmenter segmenter({}, placement());
        result = true;
        for (int i = 0; i < effort(10, 2); ++i)
          result &= segmenter.segment(picture.view()).labels == expected;
      });
    }
  }
  EXPECT_TRUE(exact[0] && exact[1] && exact[2]);
}

}  // namespace
}  // namespace felzen::test
