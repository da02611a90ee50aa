#include <gtest/gtest.h>

#include "tests/support/flooding.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

TEST(HostExecutor, MatchesTheOracleOnMixedBatches) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Options options = random_options(random);
    std::vector<Picture> pictures(random.between(1, 3));
    std::vector<ImageView> images(pictures.size());
    for (std::size_t i = 0; i < images.size(); ++i) {
      pictures[i] = random_picture(random, 70);
      images[i] = pictures[i].view();
    }
    const HostRun run{random.between(1, 3), {.grid_rounds = u32(random.between(0, 5))}};
    const Flooded flooded = flooded_on_host(images, options, run);
    for (std::size_t i = 0; i < images.size(); ++i)
      ASSERT_EQ(flooded.labels[i], oracle(images[i], options)) << "seed " << seed;
  }
}

TEST(HostExecutor, MatchesTheOracleOnGraphs) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Options options = random_options(random);
    const EdgeList graph = random_graph(random, 1500);
    ASSERT_EQ(flooded_on_host(graph, options, {random.between(1, 3)}).labels[0],
              oracle(graph, options))
        << "seed " << seed;
  }
}

TEST(HostExecutor, TreesWaitTheirTurnWhenBucketsRunOut) {
  u32 extra_rounds = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Picture picture = photograph(60, 50, seed);
    const ImageView image = picture.view();
    const Options options{.k = random.pick({1.f, 10.f, 100.f})};
    const HostRun run{.schedule = {.patience = kNone},
                      .buckets = std::size_t(random.between(2, 20))};
    const Flooded flooded = flooded_on_host({&image, 1}, options, run);
    ASSERT_EQ(flooded.labels[0], oracle(image, options)) << "seed " << seed;
    extra_rounds += flooded.rounds[0] > flooded_on_host({&image, 1}, options).rounds[0];
  }
  EXPECT_GT(extra_rounds, 0);
}

TEST(HostExecutor, CanHandOverAfterEveryRoundOfBothPasses) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Picture picture = seed % 2 ? photograph(90, 60, seed) : random_content(random, 50, 40);
    const ImageView image = picture.view();
    const Options options{.sigma = random.pick({0.f, 0.8f}), .k = random.pick({3.f, 300.f})};
    const Labels expected = oracle(image, options);
    const Flooded whole = flooded_on_host({&image, 1}, options);
    for (int pass = 0; pass < 2; ++pass) {
      for (u32 round = 0; round < whole.rounds[pass]; ++round) {
        HostRun run;
        (pass == 0 ? run.schedule.main_round_limit : run.schedule.size_round_limit) = round;
        const Flooded flooded = flooded_on_host({&image, 1}, options, run);
        ASSERT_TRUE(flooded.handed_over[pass]);
        ASSERT_EQ(flooded.labels[0], expected) << "seed " << seed << ", round " << round;
      }
    }
  }
}

TEST(HostExecutor, HandsOverTheWorstCaseChain) {
  const EdgeList chain = staircase(250, 1000);
  const Options options;
  const Labels expected = oracle(chain, options);
  ASSERT_EQ(segment_count(expected), 250);

  const Flooded unbounded = flooded_on_host(chain, options, {.schedule = {.patience = 1000}});
  EXPECT_GE(unbounded.rounds[0], 250);
  EXPECT_EQ(unbounded.labels[0], expected);

  const Flooded bounded = flooded_on_host(chain, options);
  EXPECT_TRUE(bounded.handed_over[0]);
  EXPECT_EQ(bounded.rounds[0], flood::Schedule{}.patience);
  EXPECT_EQ(bounded.labels[0], expected);
}

}  // namespace
}  // namespace felzen::test
