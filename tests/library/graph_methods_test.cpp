// The features of superpixels, the normalized cut and the ant colony.
#include <cmath>
#include <numbers>

#include <felzen/segmenter.hpp>

#include "cuda/regions/describer.hpp"
#include "host/graph/ants/multilevel.hpp"
#include "host/graph/appearance.hpp"
#include "host/graph/ncut/spectral_cut.hpp"
#include "host/graph/ncut/spectrum.hpp"
#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

using descriptors::Appearance;
using features::KeyedRandom;
using features::Link;
using features::Partition;
using features::WeightedGraph;

Segmentation segment(const Picture& picture, const Options& options) {
  return Segmenter(options, OnDevice::placement()).segment(picture.view());
}

// Red, green, blue and white.
Picture quadrants(int side) {
  return paint(side, side, 3, [&](int x, int y, int c) {
    const int quadrant = 2 * y / side * 2 + 2 * x / side;
    return quadrant == c || quadrant == 3 ? 255 : 0;
  });
}

Labels quadrant_labels(int side) {
  return label_image(side, side, [&](int x, int y) { return 2 * y / side * 2 + 2 * x / side; });
}

class Features : public OnDevice {
 public:
  static constexpr int kSide = 64;
  static constexpr int kMargin = 27;

  /// The texture bins of grey `level(x, y)`, which may be NaN for a masked pixel.
  template <class Level>
  static Labels texture_bins(Level level, int width = kSide) {
    std::vector<Lab> pixels;
    for (int i = 0; i < width * kSide; ++i) {
      const auto grey = float(level(i % width, i / width));
      pixels.push_back(is_masked(grey) ? Lab{Lab::kMasked} : Lab::of(grey, grey, grey));
    }
    Executor executor(placement());
    const DeviceArray resident(executor, pixels);
    const Executor::Call call(executor, {});
    features::GaborBank bank(executor);
    features::TextureMap map =
        bank.run({resident.data(), width, kSide}, std::ranges::any_of(pixels, &Lab::masked));
    std::vector<u32> words = executor.fetch(map.strongest, std::size_t(map.pitch) * kSide);
    map.strongest = words.data();
    return label_image(width, kSide, [&](int x, int y) {
      return pixels[y * width + x].masked() ? features::kFlatBin : map.bin(x, y);
    });
  }
};

TEST_F(Features, ChiSquaredHasItsKnownValues) {
  using Counts = std::vector<double>;
  EXPECT_NEAR(features::chi_squared(Counts{1, 1, 0}, Counts{0, 1, 1}), 0.5, 1e-12);
  EXPECT_NEAR(features::chi_squared(Counts{3, 1, 0, 0}, Counts{0, 0, 9, 0}), 1, 1e-12);
  EXPECT_NEAR(features::chi_squared(Counts{3, 1}, Counts{30, 10}), 0, 1e-12);
}

TEST_F(Features, AGratingFallsInTheBinOfItsAngle) {
  for (int angle = 0; angle < features::kAngles; ++angle) {
    const double radians = angle * std::numbers::pi / 6;
    const int width = angle == 1 ? 600 : kSide;  // Once past the end of a strip.
    const Labels bins = texture_bins(
        [&](int x, int y) {
          const double across = x * std::cos(radians) + y * std::sin(radians);
          return 128 + 60 * std::cos(2 * std::numbers::pi * across / 8);
        },
        width);
    for (int y = kMargin; y < kSide - kMargin; ++y)
      for (int x = kMargin; x < width - kMargin; ++x) ASSERT_EQ(bins[y * width + x], angle);
  }
}

TEST_F(Features, AFlatImageHasNoTextureEvenBesideAMask) {
  const Labels flat(std::size_t{kSide} * kSide, features::kFlatBin);
  EXPECT_EQ(texture_bins([](int, int) { return 255; }), flat);
  EXPECT_EQ(texture_bins([](int x, int y) { return x > y ? masked_level() : 255; }), flat);
}

TEST_F(Features, RegionsAndBoundariesAreMeasured) {
  // L is 50 and 54, so the step across the boundary has half the full contrast.
  const Lab dark{200 | 512 << 10 | 520 << 20};
  const Lab light{216 | 512 << 10 | 520 << 20};
  Executor executor(placement());
  const DeviceArray pixels(executor, std::vector{dark, light, light, dark, light, light});
  const DeviceArray labels(executor, Labels{0, 1, 1, 0, 1, 1});
  const Executor::Call call(executor, {});
  const PixelMap<Lab> image{pixels.data(), 3, 2};
  features::GaborBank bank(executor);
  const Description regions = Describer(executor).describe(
      {labels.data(), 3, 2}, 2, Appearance{image, bank.run(image, false)});
  ASSERT_EQ(regions.borders, (std::vector<Adjacency>{{0, 1, 2}}));
  EXPECT_DOUBLE_EQ(features::contrast(regions, 0), 0.5 / 3);
  EXPECT_EQ(regions.areas[1], 4u);
  const std::span<const double> right = regions.sums[1];
  EXPECT_EQ(right[Appearance::kColourSums], 4 * 216);
  EXPECT_EQ(right[Appearance::kLightness + 8], 4);
  EXPECT_EQ(right[Appearance::kGreenRed + 16], 4 * 16);
  EXPECT_EQ(right[Appearance::kBlueYellow + 16], 4 * 8);
  EXPECT_EQ(right[Appearance::kBlueYellow + 17], 4 * 8);
}

class Ncut : public OnDevice {
 public:
  static Partition pieces(const WeightedGraph& graph) {
    return graph.components([](u32) { return true; });
  }

  /// The length of L v - value v.
  static double residual(const WeightedGraph& graph, double value, const std::vector<double>& v) {
    double squares = 0;
    for (u32 node = 0; node < graph.nodes(); ++node) {
      double entry = (double(graph.degree(node) > 0) - value) * v[node];
      for (const auto next : graph.neighbours(node))
        entry -= graph.links()[next.link].weight * v[next.node] /
                 std::sqrt(graph.degree(node) * graph.degree(next.node));
      squares += entry * entry;
    }
    return std::sqrt(squares);
  }

  /// Cliques of 5, each tied to the next by `bridge` unless that is 0.
  static WeightedGraph cliques(u32 count, double bridge) {
    std::vector<Link> links;
    for (u32 a = 0; a < 5 * count; ++a) {
      for (u32 b = a + 1; b % 5; ++b) links.push_back({a, b, 1});
      if (bridge > 0 && a > 0 && a % 5 == 0) links.push_back({a - 1, a, bridge});
    }
    return {5 * count, links};
  }

 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (const char* const lack = ncut::lack_of_eigensolver()) GTEST_SKIP() << lack;
  }
};

TEST_F(Ncut, TwoTrianglesSplitAtTheirBridge) {
  const WeightedGraph graph(
      6, {{0, 1, 1}, {0, 2, 1}, {1, 2, 1}, {2, 3, 0.1}, {3, 4, 1}, {3, 5, 1}, {4, 5, 1}});
  const Partition cut = ncut::spectral_cut(graph, 2, KeyedRandom(0));
  EXPECT_EQ(cut.part_of, (Labels{0, 0, 0, 1, 1, 1}));
  EXPECT_NEAR(graph.normalized_cut(cut), 0.032787, 1e-6);
}

TEST_F(Ncut, APathHasItsKnownSpectrumAndIsCutInTheMiddle) {
  const WeightedGraph path(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}});
  const std::vector<double> values = ncut::smallest_eigenpairs(path, pieces(path), 4).values;
  const double expected[] = {0, 0.5, 1.5, 2};
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(values[i], expected[i], 1e-8);
  const Partition cut = ncut::spectral_cut(path, 2, KeyedRandom(0));
  EXPECT_EQ(cut.part_of, (Labels{0, 0, 1, 1}));
  EXPECT_NEAR(path.normalized_cut(cut), 2. / 3, 1e-12);
}

TEST_F(Ncut, CliquesAreRecoveredApartOrWeaklyTied) {
  for (const int count : {1, 2, 3, 8})
    for (const double bridge : {0., 1e-9, 0.01})
      EXPECT_EQ(ncut::spectral_cut(cliques(count, bridge), count, KeyedRandom(1)).part_of,
                label_image(5, count, [](int, int y) { return y; }))
          << count << ' ' << bridge;
}

TEST_F(Ncut, EigenpairsSolveAnyGraph) {
  Random random(2);
  for (int trial = 0; trial < effort(1500, 50); ++trial) {
    const int nodes = random.between(2, random.pick({6, 40}));
    const int rarity = random.pick({0, 1, 8});
    const int spread = random.pick({0, 12});
    std::vector<Link> links;
    for (int a = 0; a < nodes; ++a)
      for (int b = a + 1; b < nodes; ++b)
        if (random.between(0, rarity) == 0)
          links.push_back({u32(a), u32(b), std::exp(-random.between(0, spread))});
    const WeightedGraph graph(nodes, links);
    const Partition parts = pieces(graph);
    if (parts.parts == graph.nodes()) continue;
    const int count = random.between(int(parts.parts) + 1, nodes);
    const ncut::Spectrum spectrum = ncut::smallest_eigenpairs(graph, parts, count);
    for (int i = 0; i < count; ++i)
      ASSERT_TRUE(residual(graph, spectrum.values[i], spectrum.vectors[i]) < 1e-5)
          << trial << ": " << i << " of " << count << ", " << nodes << ' ' << links.size();
  }
}

TEST_F(Ncut, FindsQuadrants) {
  const Options options{.sigma = 0, .method = felzen::Ncut{.clusters = 4, .segments = 64}};
  EXPECT_EQ(segment(quadrants(64), options).labels, quadrant_labels(64));
}

TEST_F(Ncut, CutsFlatImagesOfAnyShapeIntoConnectedParts) {
  Random random(6);
  for (int trial = 0; trial < effort(150, 5); ++trial) {
    const int width = random.between(1, 12);
    const int height = random.pick({1, width, 9});
    const int clusters = random.between(1, 12);
    const Segmentation result = segment(paint(width, height, 1, [](int, int, int) { return 9; }),
                                        {.method = felzen::Ncut{.clusters = clusters}});
    EXPECT_EQ(result.labels, flood_filled(result.labels, width, 4));
    EXPECT_LE(std::min(clusters, width * height), result.segments) << width << 'x' << height;
  }
}

TEST_F(Ncut, CutsImagesWithManyEqualEigenvalues) {
  Random random(7);
  for (int trial = 0; trial < effort(40, 2); ++trial) {
    const int side = random.pick({2, 4, 6, 9});
    const int width = random.pick({36, 300});
    const Picture board = paint(width, 1296 / width, 3, [&](int x, int y, int c) {
      return (x / side + y / side + int(c == 1)) % 2 * 255;
    });
    const int clusters = random.pick({2, 3, 8, 20});
    const Options options{.sigma = 0, .method = felzen::Ncut{.clusters = clusters}};
    EXPECT_LE(clusters, segment(board, options).segments) << trial;
  }
}

class Ants : public OnDevice {};

TEST_F(Ants, ProbabilitiesHaveTheirKnownValues) {
  EXPECT_NEAR(ants::move_probability(0.1), 0.25, 1e-12);
  EXPECT_NEAR(ants::penalty_probability(std::vector{0.3, 0.3, 0.3}), 0, 1e-12);
  EXPECT_NEAR(ants::penalty_probability(std::vector{0., 1.}), 5. / 9, 1e-12);
}

TEST_F(Ants, PheromoneGathersWithinRegions) {
  const WeightedGraph graph = Ncut::cliques(2, 0.01);
  for (const ants::Choice choice : {ants::Choice::sample, ants::Choice::likeliest}) {
    ants::Colony colony(graph, choice);
    for (int step = 0; step < 32; ++step) colony.step(KeyedRandom(3)[step]);
    int within = 0;
    for (u32 link = 0; link < graph.links().size(); ++link) {
      if (graph.links()[link].weight == 1)
        within += colony.pheromone(link);
      else
        EXPECT_EQ(colony.pheromone(link), 0);
    }
    EXPECT_GT(within, 100);
  }
}

TEST_F(Ants, MultilevelFindsQuadrantsFromAnySeed) {
  const int side = effort(256, 64);
  const Picture picture = quadrants(side);
  for (int seed = 0; seed < effort(10, 1); ++seed)
    EXPECT_TRUE(segment(picture, {.sigma = 0, .method = felzen::Ants{.seed = u32(seed)}}).labels ==
                quadrant_labels(side))
        << seed;
  EXPECT_TRUE(segment(picture, {.sigma = 0, .method = felzen::Ants{.ants = false}}).labels ==
              quadrant_labels(side));
}

TEST_F(Ants, ABackgroundTakesInItsFaintSpecksAndLeavesTheOthers) {
  constexpr u32 kSpecks = 3000;
  constexpr std::size_t kColumns = Appearance::kSums;
  Description star{.areas = std::vector(kSpecks + 1, 1u),
                   .sums = {std::vector<double>((kSpecks + 1) * kColumns, 1), kColumns},
                   .border_sums = {.columns = 1}};
  for (u32 i = 1; i < kSpecks; ++i) star.join_regions(0, 1);
  for (u32 i = 1; i <= kSpecks; ++i) {
    star.borders.push_back({0, i32(i), 1});
    star.border_sums.cells.push_back(i > 2000 ? Appearance::kFullContrast : 0);
  }
  const ants::Multilevel settings{.tau = 0.01, .steps = 32, .choice = ants::Choice::sample};
  EXPECT_TRUE(ants::merge_by_levels(std::move(star), settings, KeyedRandom(0)).cut() ==
              label_image(kSpecks + 1, 1, [](int x, int) { return std::max(0, x - 2000); }));
}

TEST_F(Ants, FlatModeStaysWithinQuadrants) {
  Options options{.sigma = 0,
                  .method = felzen::Ants{.mode = felzen::Ants::Mode::flat, .segments = 64}};
  const Segmentation result = segment(quadrants(64), options);
  EXPECT_TRUE(refines(result.labels, quadrant_labels(64)));
  EXPECT_LE(result.segments, 16);
  std::get<felzen::Ants>(options.method).ants = false;
  EXPECT_TRUE(contains(refusal([&] { segment(quadrants(8), options); }), "ants must be on"));
}

TEST_F(Ants, TauRunsFromSuperpixelsToOneRegionAndOnlyAntsUseTheSeed) {
  const Picture picture = photograph(60, 50, 3);
  const auto run = [&](double tau, u32 seed, bool walk) {
    return segment(picture, {.method = felzen::Ants{.tau = tau, .ants = walk, .seed = seed}})
        .labels;
  };
  EXPECT_EQ(run(0, 0, true), segment(picture, {.method = felzen::Slic{}}).labels);
  EXPECT_EQ(run(10, 0, true), Labels(3000));
  EXPECT_NE(run(0.03, 1, true), run(0.03, 2, true));
  EXPECT_EQ(run(0.03, 1, false), run(0.03, 2, false));
}

}  // namespace
}  // namespace felzen::test
