#include <algorithm>
#include <cmath>
#include <map>

#include <felzen/felzen.hpp>

#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

using Regions = OnDevice;

void add_channel(const ImageView& image, const std::vector<int>& pixels, int c,
                 RegionTable& table) {
  if (image.order == ChannelOrder::bgr && table.channels >= 3 && c < 3) c = 2 - c;
  std::vector<double> samples;
  samples.reserve(pixels.size());
  for (const int p : pixels)
    samples.push_back(sample_at(image, p % image.width, p / image.width, c));
  const auto count = double(samples.size());
  const double mean =
      table.means.emplace_back(std::ranges::fold_left(samples, 0., std::plus()) / count);
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  table.deviations.push_back(std::sqrt(squares / count));
  table.minima.push_back(std::ranges::min(samples));
  table.maxima.push_back(std::ranges::max(samples));
}

void expect_near(const std::vector<double>& found, const std::vector<double>& expected,
                 double share) {
  ASSERT_EQ(found.size(), expected.size());
  const double scale = expected.empty() ? 0 : std::ranges::max(expected);
  for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], share * scale);
}

void expect_same(RegionTable table, RegionTable expected) {
  expect_near(std::exchange(table.deviations, {}), std::exchange(expected.deviations, {}), 1e-9);
  EXPECT_EQ(table, expected);
}

std::vector<double> naive_contrasts(const ImageView& image, const Labels& labels) {
  std::map<std::pair<int, int>, std::vector<double>> steps;
  const auto visit = [&](int x, int y, int other_x, int other_y) {
    const auto pair =
        std::minmax({labels[y * image.width + x], labels[other_y * image.width + other_x]});
    if (pair.first < 0 || pair.first == pair.second) return;
    double distance = 0;
    for (int c = 0; c < image.colour_channels(); ++c)
      distance =
          std::hypot(distance, sample_at(image, x, y, c) - sample_at(image, other_x, other_y, c));
    steps[pair].push_back(distance);
  };
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (x > 0) visit(x, y, x - 1, y);
      if (y > 0) visit(x, y, x, y - 1);
    }
  }
  std::vector<double> means;
  means.reserve(steps.size());
  for (const auto& [pair, all] : steps)
    means.push_back(std::ranges::fold_left(all, 0., std::plus()) / double(all.size()));
  return means;
}

RegionTable naive_table(const ImageView& image, const Labels& labels) {
  std::map<int, std::vector<int>> members;
  for (int p = 0; p < image.pixels(); ++p)
    if (labels[p] >= 0) members[labels[p]].push_back(p);
  RegionTable table{{}, image.colour_channels(), {}};
  for (const auto& [label, pixels] : members) {
    Region region{label, std::ssize(pixels), image.width, image.height};
    for (const int p : pixels) {
      const int x = p % image.width;
      const int y = p / image.width;
      region.x_min = std::min(region.x_min, x);
      region.y_min = std::min(region.y_min, y);
      region.x_max = std::max(region.x_max, x);
      region.y_max = std::max(region.y_max, y);
      region.centroid_x += x;
      region.centroid_y += y;
      region.perimeter += (x == 0 || labels[p - 1] != label) +
                          (x + 1 == image.width || labels[p + 1] != label) +
                          (y == 0 || labels[p - image.width] != label) +
                          (y + 1 == image.height || labels[p + image.width] != label);
    }
    region.centroid_x /= double(region.area);
    region.centroid_y /= double(region.area);
    table.regions.push_back(region);
    for (int c = 0; c < table.channels; ++c) add_channel(image, pixels, c, table);
  }
  return table;
}

std::vector<Adjacency> naive_adjacency(const Labels& labels, int width) {
  std::map<std::pair<int, int>, int> lengths;
  const auto visit = [&](int a, int b) {
    if (a != b && a >= 0 && b >= 0) ++lengths[std::minmax(a, b)];
  };
  for (int p = 0; p < std::ssize(labels); ++p) {
    if (p % width + 1 < width) visit(labels[p], labels[p + 1]);
    if (p + width < std::ssize(labels)) visit(labels[p], labels[p + width]);
  }
  std::vector<Adjacency> pairs;
  pairs.reserve(lengths.size());
  for (const auto& [pair, length] : lengths) pairs.push_back({pair.first, pair.second, length});
  return pairs;
}

TEST_F(Regions, FourQuadrants) {
  const Picture picture =
      paint(64, 64, 1, [](int x, int y, int) { return x / 32 * 80 + y / 32 * 160; });
  Labels labels = Segmenter({.sigma = 0}, placement()).segment(picture.view()).labels;
  RegionAnalyzer analyzer(placement());
  const RegionTable expected{{{0, 1024, 0, 0, 31, 31, 15.5, 15.5, 128},
                              {1, 1024, 32, 0, 63, 31, 47.5, 15.5, 128},
                              {2, 1024, 0, 32, 31, 63, 15.5, 47.5, 128},
                              {3, 1024, 32, 32, 63, 63, 47.5, 47.5, 128}},
                             1,
                             {0, 80, 160, 240},
                             {0, 0, 0, 0},
                             {0, 80, 160, 240},
                             {0, 80, 160, 240}};
  EXPECT_EQ(analyzer.statistics(picture.view(), {labels.data(), 64, 64}), expected);
  const std::vector<Adjacency> pairs = {{0, 1, 32}, {0, 2, 32}, {1, 3, 32}, {2, 3, 32}};
  EXPECT_EQ(analyzer.adjacency({labels.data(), 64, 64}), pairs);
  EXPECT_EQ(analyzer.adjacency(picture.view(), {labels.data(), 64, 64}),
            (BorderTable{pairs, {80, 160, 160, 80}}));
}

TEST_F(Regions, MatchNaiveSumsOnRandomImages) {
  RegionAnalyzer analyzer(placement());
  for (int seed = 0; seed < effort(300, 60); ++seed) {
    Random random(seed);
    const Picture picture = random_picture(random, seed % 20 ? 40 : effort(500, 100));
    const ImageView image = picture.view();
    Labels labels = Segmenter(random_options(random), {Device::cpu(), 1}).segment(image).labels;
    const LabelView view{labels.data(), image.width, image.height};
    SCOPED_TRACE(seed);
    expect_same(analyzer.statistics(image, view), naive_table(image, labels));
    expect_near(analyzer.adjacency(image, view).contrasts, naive_contrasts(image, labels), 1e-5);
    ASSERT_EQ(analyzer.adjacency(view), naive_adjacency(labels, image.width)) << "seed " << seed;
  }
}

TEST_F(Regions, IdsMayLieAnywhere) {
  RegionAnalyzer analyzer(placement());
  for (int seed = 0; seed < effort(60, 15); ++seed) {
    Random random(seed);
    const Picture picture = photograph(random.between(1, 70), random.between(1, 70), seed);
    const ImageView image = picture.view();
    Labels labels = Segmenter({.k = 20, .min_size = 0}, {Device::cpu(), 1}).segment(image).labels;
    Labels ids;
    for (int i = 0; i < image.pixels(); ++i)
      ids.push_back(
          random.pick({-7, 0, 0x7fffffff, random.between(0, 2'000'000'000), i, 5000 + i}));
    for (int& label : labels) label = ids[label];
    const LabelView view{labels.data(), image.width, image.height};
    expect_same(analyzer.statistics(image, view), naive_table(image, labels));
    ASSERT_EQ(analyzer.adjacency(view), naive_adjacency(labels, image.width)) << "seed " << seed;
  }
}

TEST_F(Regions, NothingOverflowsOnAFlat8kImage) {
  const int width = 7680;
  const int height = effort(4320, 40);
  const std::uint32_t white = 0xffffffff;
  const ImageView flat{.data = &white,
                       .width = width,
                       .height = height,
                       .type = SampleType::u32,
                       .strides = Strides{}};
  Labels labels(flat.pixels());
  const RegionTable expected{{{0, flat.pixels(), 0, 0, width - 1, height - 1, 3839.5,
                               (height - 1) / 2.0, i64{2} * (width + height)}},
                             3,
                             {white, white, white},
                             {0, 0, 0},
                             {white, white, white},
                             {white, white, white}};
  EXPECT_EQ(RegionAnalyzer(placement()).statistics(flat, {labels.data(), width, height}), expected);
}

TEST_F(Regions, MeansOfHugeAndTinyFloats) {
  Labels labels = {0, 0, 1};
  for (const double unit : {1e300, 1e-250}) {
    const Picture picture =
        paint<double>(3, 1, 1, [&](int x, int, int) { return (x * 3 - 2) * unit; });
    const RegionTable table =
        RegionAnalyzer(placement()).statistics(picture.view(), {labels.data(), 3, 1});
    EXPECT_NEAR(table.means[0] / unit, -0.5, 1e-15);
    EXPECT_NEAR(table.means[1] / unit, 4.0, 1e-15);
  }
}

TEST_F(Regions, SamplesThatHaveNoMeanAreRefused) {
  RegionAnalyzer analyzer(placement());
  const Picture picture = paint<float>(2, 1, 1, [](int x, int, int) { return x ? NAN : 1; });
  Labels labels = {0, 0};
  EXPECT_THROW(analyzer.statistics(picture.view(), {labels.data(), 2, 1}), InvalidInput);
  labels = {0, -1};
  EXPECT_EQ(analyzer.statistics(picture.view(), {labels.data(), 2, 1}).means, std::vector({1.0}));
}

}  // namespace
}  // namespace felzen::test
