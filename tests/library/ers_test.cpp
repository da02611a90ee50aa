#include <cmath>
#include <numbers>

#include <felzen/segmenter.hpp>

#include "cuda/methods/ers/prefilter.hpp"
#include "host/methods/ers/superpixels.hpp"
#include "host/methods/ers/tiled_greedy.hpp"
#include "tests/support/packed.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

double x_log_x(double x) { return x > 0 ? x * std::log2(x) : 0; }

/// A graph on the host, and the greedy algorithm with nothing lazy in it.
struct PlainGreedy {
  PlainGreedy(const Labels& greys, int width, const ers::Settings& settings)
      : image(executor, greys, width), graph(builder.build(image.map, settings)) {}

  u32 root(u32 pixel) const { return Forest{graph.regions}.root(pixel); }

  u32 best_edge() const {
    u64 best = 0;
    for (u32 edge = 0; edge < graph.pixels * kDirections; ++edge) {
      if (!graph.exists(edge)) continue;
      const u32 a = root(ers::Graph::start(edge));
      const u32 b = root(graph.end(edge));
      if (a != b) best = std::max(best, graph.key(edge, a, b));
    }
    return best ? ers::Key::edge(best) : kNone;
  }

  /// Adds the edge's gains, as the paper scales them.
  void choose(u32 edge) {
    const u32 a = root(ers::Graph::start(edge));
    const u32 b = root(graph.end(edge));
    entropy += double(graph.entropy_gain(graph.walk, edge)) / ers::XLogX::kUnit / total_weight;
    balance += 1 - double(graph.balance_loss(a, b)) / ers::XLogX::kUnit / graph.unmasked;
    graph.choose(graph.key(edge, a, b), a, b);
  }

  Labels labels(u32 segments) {
    for (u32 left = graph.unmasked; left > segments && best_edge() != kNone; --left)
      choose(best_edge());
    Labels roots;
    for (u32 pixel = 0; pixel < graph.pixels; ++pixel)
      roots.push_back(graph.regions[root(pixel)].size() ? int(root(pixel)) : -1);
    return renumbered(roots);
  }

  double sum_of_residuals() const {
    double sum = 0;
    for (u32 pixel = 0; pixel < graph.pixels; ++pixel) sum += double(graph.walk[pixel].residual);
    return sum;
  }

  Executor executor{{Device::cpu(), 1}};
  ers::GraphBuilder builder{executor};
  PackedImage image;
  ers::Graph graph;
  double total_weight = sum_of_residuals();
  double entropy = 0;
  double balance = 0;
};

class Ers : public OnDevice {
 public:
  static Labels prefiltered(const Labels& greys, int width, int levels) {
    Executor executor(placement());
    const PackedImage image(executor, greys, width);
    const Executor::Call call(executor, {});
    ers::Prefilter prefilter(executor);
    Labels result;
    for (const Rgb pixel : executor.fetch(prefilter.run(image.map, levels).data, greys.size()))
      result.push_back(pixel.masked() ? -1 : pixel.channel(1));
    return result;
  }

  /// By the parallel scheme, on whichever device is under test.
  static Labels in_parallel(const Labels& greys, int width, const ers::Settings& settings) {
    Executor executor(placement());
    const PackedImage image(executor, greys, width);
    const DeviceArray<i32> roots(executor, greys);
    const Executor::Call call(executor, {});
    ers::GraphBuilder builder(executor);
    const ers::Graph graph = builder.build(image.map, settings);
    ers::ParallelGreedy greedy(executor, 16);
    EXPECT_TRUE(greedy.choose_all(graph, 1 << 20));
    ers::Cut cut(executor);
    cut.run(graph, settings.segments, roots.data());
    return renumbered(executor.fetch(roots.data(), greys.size()));
  }

  static Labels by_tiles(const Labels& greys, int width, const ers::Settings& settings, int side) {
    Executor executor({Device::cpu(), 3});
    const PackedImage image(executor, greys, width);
    ers::GraphBuilder builder(executor);
    const ers::Graph graph = builder.build(image.map, settings);
    ers::choose_by_tiles(graph, settings.segments, executor.pool(), side);
    Labels roots(greys.size());
    ers::Cut(executor).run(graph, settings.segments, roots.data());
    return renumbered(roots);
  }

  static Labels superpixels(const Placement& where, const Labels& greys, int width,
                            const ers::Settings& settings, int most_rounds = 3000) {
    Executor executor(where);
    const PackedImage image(executor, greys, width);
    const DeviceArray<i32> output(executor, Labels(greys.size() + 1));
    const Executor::Call call(executor, {});
    ers::Superpixels method(executor, most_rounds);
    method.run(image.map, settings, {output.data(), output.data() + greys.size()});
    return executor.fetch(output.data(), greys.size());
  }

  static Labels random_greys(Random& random, int width, int height) {
    const Picture picture = random_content(random, width, height);
    const int masked_percent = random.pick({0, 0, 10, 50});
    return label_image(width, height, [&](int x, int y) {
      return random.between(0, 99) < masked_percent ? -1 : int(sample_at(picture.view(), x, y, 0));
    });
  }

  static ers::Settings random_settings(Random& random) {
    return {random.pick({1u, 2u, 7u, 30u, 5000u}), random.pick({0., 0.5, 0.5, 20.}),
            random.pick({1., 5., 60.}), random.pick({0., 0.5}), random.pick({4, 8})};
  }
};

TEST_F(Ers, ThePrefilterKeepsAFlatImageAndGreysACheckerboard) {
  for (const int width : {1, 2, 3, 8, 13}) {
    Labels flat(std::size_t(width) * 6, 255);
    for (int levels = 1; levels <= 3; ++levels) EXPECT_EQ(prefiltered(flat, width, levels), flat);
    flat[2] = -1;
    EXPECT_EQ(prefiltered(flat, width, 2), flat);
  }
  for (const int size : {8, 9}) {
    const Labels board = label_image(size, size, [](int x, int y) { return (x + y) % 2 * 255; });
    EXPECT_EQ(prefiltered(board, size, 1), Labels(board.size(), 128));
  }
}

TEST_F(Ers, ThePrefilterSpreadsALineByItsKernel) {
  // Down: 128 (1 6 1) / 16. Up: (1 6 1) / 8 at even places, and (4 4) / 8 at odd ones.
  const Labels line = label_image(17, 1, [](int x, int) { return x == 8 ? 128 : 0; });
  EXPECT_EQ(prefiltered(line, 17, 1),
            (Labels{0, 0, 0, 0, 1, 4, 12, 28, 38, 28, 12, 4, 1, 0, 0, 0, 0}));
}

TEST_F(Ers, XLogXIsCloseAndExactlyConvex) {
  const ers::XLogX f{ers::host_lines().data()};
  EXPECT_EQ(f(0) + f(1), 0u);
  for (u64 x = 1; x < u64{1} << 33; x += 1 + x / 301) {
    ASSERT_TRUE(f(x + 1) - f(x) >= f(x) - f(x - 1)) << x;
    ASSERT_TRUE(f(2 * x + 1) - f(2 * x) >= f(x + 1) - f(x)) << x;
    EXPECT_NEAR(double(f(x)) / ers::XLogX::kUnit, x_log_x(double(x)), 2e-5 * double(x));
  }
}

TEST_F(Ers, ThreeFlatPixelsHaveTheKnownGains) {
  PlainGreedy greedy(Labels(3, 50), 3, {.segments = 1});
  greedy.choose(greedy.best_edge());
  EXPECT_NEAR(greedy.entropy, 0.5, 1e-5);
  EXPECT_NEAR(greedy.balance, 1. / 3, 1e-5);
  greedy.choose(greedy.best_edge());
  EXPECT_NEAR(greedy.entropy, 0.5, 1e-5);
}

TEST_F(Ers, GainsAddUpToTheEntropyRateAndTheBalance) {
  Random random(4);
  PlainGreedy greedy(label_image(9, 8, [&](int, int) { return random.between(90, 105); }), 9, {});
  const ers::Graph& graph = greedy.graph;
  double entropy = 0;  // The sum of -w log(w / degree) over each pixel's edges and its loop.
  for (u32 pixel = 0; pixel < 72; ++pixel) entropy += x_log_x(double(graph.walk[pixel].residual));
  for (int step = 0; step < 72 - 5; ++step) {
    const u32 edge = greedy.best_edge();
    const u32 weight = graph.walk[edge / kDirections].weights[edge % kDirections];
    entropy -= 2 * x_log_x(weight);
    greedy.choose(edge);
  }
  double balance = -5;
  for (u32 pixel = 0; pixel < 72; ++pixel) {
    entropy -= x_log_x(double(graph.walk[pixel].residual));
    if (graph.regions[pixel].is_root()) balance -= x_log_x(graph.regions[pixel].size() / 72.);
  }
  EXPECT_NEAR(greedy.entropy, entropy / greedy.total_weight, 1e-4);
  EXPECT_NEAR(greedy.balance, balance - (std::log2(72) - 72), 1e-4);
}

TEST_F(Ers, TwoSegmentsPartAtAStep) {
  const Picture step = paint(40, 32, 3, [](int x, int, int) { return x < 13 ? 9 : 200; });
  const Options options{.sigma = 0, .method = felzen::Ers{.segments = 2}};
  EXPECT_EQ(Segmenter(options, placement()).segment(step.view()).labels,
            label_image(40, 32, [](int x, int) { return x >= 13; }));
}

TEST_F(Ers, BothSchemesEqualPlainGreedy) {
  Random random(5);
  for (int trial = 0; trial < effort(200, 15); ++trial) {
    const int width = random.between(1, 13);
    const Labels greys = random_greys(random, width, random.between(1, 13));
    const ers::Settings settings = random_settings(random);
    const Labels expected = PlainGreedy(greys, width, settings).labels(settings.segments);
    ASSERT_EQ(superpixels({Device::cpu(), 1}, greys, width, settings), expected) << trial;
    ASSERT_EQ(in_parallel(greys, width, settings), expected) << trial;
    ASSERT_EQ(by_tiles(greys, width, settings, 1 + trial % 9), expected) << trial;
  }
}

TEST_F(Ers, ParallelEqualsSerialOnLargerImages) {
  Random random(6);
  for (int trial = 0; trial < effort(16, 2); ++trial) {
    const int width = effort(trial ? 70 : 200, 30);
    const Labels greys = random_greys(random, width, width / 2);
    const ers::Settings settings = trial ? random_settings(random) : ers::Settings{};
    const Labels serial = superpixels({Device::cpu(), 1}, greys, width, settings);
    ASSERT_TRUE(in_parallel(greys, width, settings) == serial) << trial;
    ASSERT_TRUE(by_tiles(greys, width, settings, 7 + trial) == serial) << trial;
    // With too few rounds, a GPU hands over to the host.
    ASSERT_TRUE(!on_gpu() || superpixels(placement(), greys, width, settings, 2) == serial);
  }
}

TEST_F(Ers, AHubTakesItsDotsInTheGreedyOrder) {
  Random random(7);
  for (int trial = 0; trial < effort(24, 2); ++trial) {
    const int width = effort(trial < 8 ? 20 : 90, 20);
    const int period = random.between(2, 5);
    const int grain = random.pick({0, 3, 40});
    const Labels greys = label_image(width, width, [&](int x, int y) {
      const bool dot = x % period < period / 2 && y % period < period / 2;
      return (dot ? 0 : 200) + random.between(0, grain);
    });
    const ers::Settings settings = random_settings(random);
    const Labels expected = width == 20
                                ? PlainGreedy(greys, width, settings).labels(settings.segments)
                                : in_parallel(greys, width, settings);
    ASSERT_TRUE(superpixels({Device::cpu(), 1}, greys, width, settings) == expected) << trial;
    ASSERT_TRUE(by_tiles(greys, width, settings, 7 + trial) == expected) << trial;
  }
}

TEST_F(Ers, GivesExactlyTheNumberAskedForAllConnected) {
  Random random(7);
  for (int trial = 0; trial < effort(40, 4); ++trial) {
    const int width = random.pick({1, 9, 31});
    const Picture picture = random_content(random, width, random.pick({1, 24}));
    const int segments = random.pick({1, 6, 50});
    const Options options{.connectivity = random.pick({4, 8}),
                          .method = felzen::Ers{.segments = segments,
                                                .symmetry = random.pick({0., 0.5}),
                                                .prefilter = random.between(0, 3)}};
    if (picture.shape.channels != 1 && picture.shape.channels != 3) continue;
    const Segmentation result = Segmenter(options, placement()).segment(picture.view());
    EXPECT_EQ(result.segments, std::min(segments, int(result.labels.size())));
    EXPECT_EQ(result.labels, flood_filled(result.labels, width, options.connectivity));
    EXPECT_EQ(result.labels, Segmenter(options, {Device::cpu(), 1}).segment(picture.view()).labels);
  }
}

TEST_F(Ers, MirroredTangentsAreSymmetric) {
  const auto at = [](double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    return ers::Direction{float(std::cos(angle)), float(std::sin(angle))};
  };
  EXPECT_NEAR(ers::mirror_symmetry(at(30), at(150), at(0)), 1, 1e-6);
  EXPECT_NEAR(ers::mirror_symmetry(at(0), at(90), at(0)), 0, 1e-6);
  EXPECT_NEAR(ers::mirror_symmetry(at(30), at(30), at(0)), 0.5, 1e-6);
  EXPECT_NEAR(ers::mirror_symmetry(at(75), at(195), at(45)), 1, 1e-6);
  EXPECT_EQ(ers::mirror_symmetry({0, 0}, at(20), at(0)), 1);
}

TEST_F(Ers, ATangentIsSquareToTheNearestGreatestContrast) {
  Executor cpu({Device::cpu(), 1});
  const PackedImage step(cpu, label_image(9, 7, [](int x, int) { return x < 6 ? 9 : 10; }), 9);
  const ers::Direction near = ers::tangent_at(step.map, 4, 3);
  EXPECT_TRUE(near.x == 0 && near.y == 2);
  const ers::Direction far = ers::tangent_at(step.map, 2, 3);
  EXPECT_TRUE(far.x == 0 && far.y == 0);
}

TEST_F(Ers, SymmetryCountsOnlyByItsWeight) {
  const Picture picture = photograph(30, 20, 9, 1);
  const Labels greys =
      label_image(30, 20, [&](int x, int y) { return int(sample_at(picture.view(), x, y, 0)); });
  const Labels plain = superpixels(placement(), greys, 30, {.segments = 12});
  EXPECT_NE(superpixels(placement(), greys, 30, {.segments = 12, .symmetry = 0.5}), plain);
  PlainGreedy weightless(greys, 30, {.segments = 12, .symmetry = 0.5});
  weightless.graph.symmetry_scale = 0;
  EXPECT_EQ(weightless.labels(12), plain);
}

}  // namespace
}  // namespace felzen::test
