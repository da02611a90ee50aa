// FH by strips, against the reference on the whole image.
#include <filesystem>

#include <felzen/large.hpp>

#include "host/fh/large/wide_forest.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

class Large : public OnDevice {
 protected:
  void SetUp() override {
    if (on_gpu()) GTEST_SKIP() << "strips run on the CPU";
  }
};

LargeImage by_rows(const ImageView& whole) {
  ImageView shape = whole;
  shape.data = nullptr;
  shape.range = range_of(whole);
  return {shape, [whole, range = shape.range, next = 0](int top, int rows) mutable {
            EXPECT_EQ(std::exchange(next, top + rows), top);
            ImageView strip = whole;
            strip.strides = whole.actual_strides();
            strip.data = static_cast<const std::byte*>(whole.data) + top * strip.strides->row;
            if (whole.mask.data) strip.mask.data += top * whole.mask_strides().row;
            strip.height = rows;
            strip.range = range;
            return strip;
          }};
}

Labels by_strips(const ImageView& image, const Options& options, LargeOptions large) {
  large.scratch_folder = std::filesystem::temp_directory_path();
  LargeSegmentation result(by_rows(image), options, large);
  Labels labels(image.pixels());
  for (int top = 0; top < image.height; top += 37)
    result.read(top, {&labels[std::size_t(top) * image.width], image.width,
                      std::min(37, image.height - top)});
  EXPECT_EQ(result.segments(), segment_count(labels));
  return labels;
}

TEST_F(Large, TinyStripsGiveTheWholeImagesLabels) {
  for (int seed = 0; seed < effort(300, 40); ++seed) {
    Random random(seed);
    const Picture picture = random_picture(random, seed % 10 ? 60 : 300);
    const Options options = random_options(random);
    const LargeOptions large{.threads = random.between(1, 3),
                             .strip_rows = random.pick({0, 1, 2, 7, 64, 130})};
    ASSERT_EQ(by_strips(picture.view(), options, large), oracle(picture.view(), options)) << seed;
  }
}

TEST_F(Large, EveryBudgetGivesTheSameLabelsOrAsksForMore) {
  const Picture picture = photograph(500, 700, 1);
  const Labels right = oracle(picture.view(), {});
  int refused = 0;
  int done = 0;
  for (std::size_t memory = 1 << 16; memory < 1 << 28; memory *= 2) {
    try {
      EXPECT_EQ(by_strips(picture.view(), {}, {.memory = memory, .threads = 2}), right) << memory;
      ++done;
    } catch (const OutOfMemory&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_GT(done, 2);
}

TEST_F(Large, TakesOnlyPlainFh) {
  const Picture picture = photograph(20, 20, 1);
  EXPECT_THROW(by_strips(picture.view(), {.method = Slic{}}, {}), InvalidInput);
}

TEST_F(Large, ComponentsOutgrowThirtyTwoBits) {
  constexpr u32 kSize = 1'000'000'000;
  std::vector<Node> nodes(20, Node::root(kSize, 0));
  large::WideForest forest(nodes.data());
  for (const u32 first : {0, 10})
    for (u32 i = 1; i < 10; ++i) forest.join(first, first + i, 0);
  EXPECT_TRUE(forest.joins(MainRule{1e10f}, 0, 10, 0.9f));
  EXPECT_FALSE(forest.joins(MainRule{1e10f}, 0, 10, 1.1f));
  forest.join(0, 10, 0);
  EXPECT_EQ(forest.size(0), u64{20} * kSize);
}

}  // namespace
}  // namespace felzen::test
