#include <bit>
#include <set>
#include <tuple>

#include <felzen/segmenter.hpp>

#include "cuda/methods/knn/neighbours.hpp"
#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class FhVariants : public OnDevice {
 public:
  static Segmentation segment(const Picture& picture, const Options& options) {
    return Segmenter(options, placement()).segment(picture.view());
  }
  static Picture line_on_grey() {
    return paint(21, 10, 3, [](int x, int, int) { return x == 10 ? 200 : 50; });
  }
};

// The keys of a pixel's nearest neighbours, among those within `reach`. Whole levels keep sums
// exact.
std::vector<knn::Key> brute_force(const std::vector<float>& levels, int width, int pixels,
                                  float spatial_scale, int pixel, int reach) {
  std::vector<knn::Key> keys;
  for (int other = std::max(pixel - reach, 0); other < std::min(pixel + reach, pixels); ++other) {
    const int dx = pixel % width - other % width;
    const int dy = pixel / width - other / width;
    float sum = spatial_scale * spatial_scale * float(dx * dx + dy * dy);
    for (std::size_t plane = 0; plane < levels.size(); plane += pixels)
      sum = add_squared_difference(sum, levels[plane + pixel], levels[plane + other]);
    if (other != pixel && !is_masked(sum))
      keys.push_back(knn::Key{std::bit_cast<u32>(sum)} << 32 | other);
  }
  std::ranges::sort(keys);
  keys.resize(knn::kNeighbours, knn::kNoNeighbour);
  return keys;
}

using Link = std::tuple<u32, u32, EdgeKey>;

std::vector<Link> expected_edges(const std::vector<float>& levels, int width, int pixels,
                                 float spatial_scale, int reach) {
  std::vector<Link> edges;
  std::set<u64> listed;
  for (int pixel = 0; pixel < pixels; ++pixel) {
    for (const knn::Key key : brute_force(levels, width, pixels, spatial_scale, pixel, reach)) {
      if (key >= knn::kNoNeighbour || !listed.insert(unordered_pair(pixel, u32(key))).second)
        continue;
      edges.emplace_back(pixel, u32(key),
                         make_key(weight_bits(std::sqrt(key_weight(key))), edges.size()));
    }
  }
  return edges;
}

std::vector<Link> found_edges(Executor& executor, knn::NeighbourGraph& graph, const Planes& image,
                              float spatial_scale) {
  const Executor::Call call(executor, {});
  const std::span<const Edge> edges = graph.build(image, spatial_scale);
  std::vector<Link> found;
  for (const Edge& edge : executor.fetch(edges.data(), edges.size()))
    found.emplace_back(edge.a, edge.b, edge.key);
  return found;
}

TEST_F(FhVariants, NeighboursAndEdgesEqualBruteForce) {
  Executor executor(placement());
  knn::NeighbourGraph graph(executor);
  Random random(8);
  for (int trial = 0; trial < effort(24, 8); ++trial) {
    const int width = trial ? random.pick({1, 3, 17, 35}) : 32;
    const int height = trial ? random.pick({1, 3, 20}) : 32;
    const int colours = trial ? random.pick({1, 3}) : 3;
    const int top = trial ? random.pick({0, 3, 255}) : 255;
    const float scale = trial ? random.pick({0.25f, 1.f, 4.f}) : 1;
    const int pixels = width * height;
    std::vector<float> levels(std::size_t(pixels) * colours);
    for (float& level : levels) level = float(random.between(0, top));
    for (int i = 0; trial % 3 == 2 && i < pixels; ++i)
      if (random.between(0, 2)) levels[i] = masked_level();
    const DeviceArray resident(executor, levels);
    EXPECT_EQ(found_edges(executor, graph, {resident.data(), width, height, colours}, scale),
              expected_edges(levels, width, pixels, scale, pixels))
        << trial;
  }
}

TEST_F(FhVariants, NeighboursAreFoundAcrossStrips) {
  Executor executor(placement(1));
  knn::NeighbourGraph graph(executor);
  Random random(9);
  constexpr int kWidth = 7;
  const int height = on_gpu() ? 100 : 10'000;
  std::vector<float> levels(std::size_t{kWidth} * height);
  for (float& level : levels) level = float(random.between(0, 3));
  const DeviceArray resident(executor, levels);
  EXPECT_EQ(found_edges(executor, graph, {resident.data(), kWidth, height, 1}, 1),
            expected_edges(levels, kWidth, kWidth * height, 1, 8 * kWidth));
}

TEST_F(FhVariants, KnnJoinsAcrossALine) {
  Options options{.sigma = 0, .min_size = 1};
  EXPECT_EQ(segment(line_on_grey(), options).segments, 3);
  options.method = FhKnn{};
  // The line's ten pixels each have a tenth neighbour off it, which k = 300 does not reach.
  EXPECT_EQ(segment(line_on_grey(), options).labels,
            label_image(21, 10, [](int x, int) { return x == 10; }));
  options.method = FhKnn{.split_connected = true};
  EXPECT_EQ(segment(line_on_grey(), options).labels,
            label_image(21, 10, [](int x, int) { return (x >= 10) + (x > 10); }));
}

TEST_F(FhVariants, KnnAbsorbsASmallPartThatItsGraphLeavesAlone) {
  const Picture spot = paint(20, 20, 3, [](int x, int y, int) { return x < 4 && y < 4 ? 250 : 0; });
  EXPECT_EQ(segment(spot, {.sigma = 0, .min_size = 16, .method = FhKnn{}}).segments, 2);
  EXPECT_EQ(segment(spot, {.sigma = 0, .min_size = 17, .method = FhKnn{}}).segments, 1);
}

TEST_F(FhVariants, StepsInTwoChannelsGiveQuadrants) {
  const Picture steps = paint(64, 64, 3, [](int x, int y, int c) {
    return 100 * int((c == 0 && x >= 32) || (c == 1 && y >= 32));
  });
  EXPECT_EQ(segment(steps, {.sigma = 0, .min_size = 1, .method = FhChannels{}}).labels,
            label_image(64, 64, [](int x, int y) { return y / 32 * 2 + x / 32; }));
}

TEST_F(FhVariants, EqualChannelsGiveOneChannelFh) {
  const Picture grey = photograph(64, 64, 3, 1);
  const Picture thrice =
      paint(64, 64, 3, [&](int x, int y, int) { return sample_at(grey.view(), x, y, 0); });
  const Labels expected = segment(grey, {.sigma = 0, .min_size = 1}).labels;
  EXPECT_EQ(segment(thrice, {.sigma = 0, .min_size = 1, .method = FhChannels{}}).labels, expected);
  EXPECT_NE(segment(thrice, {.sigma = 0, .min_size = 1}).labels, expected);
}

TEST_F(FhVariants, OnOneChannelTheSizePassIsThatOfFh) {
  Random random(4);
  for (int trial = 0; trial < effort(100, 15);) {
    const Picture picture = random_picture(random, 40);
    if (picture.shape.colour_channels() != 1) continue;
    Options options = random_options(random);
    const Labels expected = segment(picture, options).labels;
    options.method = FhChannels{};
    ASSERT_EQ(segment(picture, options).labels, expected) << trial;
    ++trial;
  }
}

TEST_F(FhVariants, AnyNumberOfChannelsIsIntersected) {
  const Picture bands = photograph(40, 30, 5, 5);
  Options options{.k = 900, .min_size = 0};
  Labels joint(1200);
  for (int c = 0; c < 5; ++c) {
    const auto band = [&](int x, int y, int) { return sample_at(bands.view(), x, y, c); };
    const Labels labels = segment(paint(40, 30, 1, band), options).labels;
    for (int i = 0; i < 1200; ++i) joint[i] = joint[i] * 1200 + labels[i];
    joint = renumbered(joint);
  }
  options.method = FhChannels{};
  EXPECT_EQ(segment(bands, options).labels, flood_filled(joint, 40, 8));
}

TEST_F(FhVariants, SeveralScalesEqualSingleOnesAndKeepTheMinimumSize) {
  const Picture picture = photograph(50, 40, 9);
  const ImageView image = picture.view();
  const float scales[] = {1, 4000};
  for (const AnyMethod& method : {AnyMethod(FhKnn{}), AnyMethod(FhChannels{})}) {
    Labels labels[] = {Labels(2000), Labels(2000)};
    const LabelView views[] = {{labels[0].data(), 50, 40}, {labels[1].data(), 50, 40}};
    Segmenter({.method = method}, placement()).segment({&image, 1}, views, scales);
    EXPECT_NE(labels[0], labels[1]);
    for (int i = 0; i < 2; ++i) {
      const Segmentation single = segment(picture, {.k = scales[i], .method = method});
      EXPECT_EQ(labels[i], single.labels) << name_of(method);
      for (int label = 0; label < single.segments; ++label)
        EXPECT_LE(20, std::ranges::count(single.labels, label)) << name_of(method);
    }
  }
}

}  // namespace
}  // namespace felzen::test
