#include <cmath>

#include <felzen/volume.hpp>

#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class Volumes : public OnDevice {};

Labels segmented(const VolumeView& volume, const Options& options, int neighbours,
                 const Placement& placement = OnDevice::placement()) {
  Labels labels(volume.slices.pixels());
  const Result result = VolumeSegmenter(placement).segment(
      volume, options, neighbours, {labels.data(), volume.slices.width, volume.slices.height});
  EXPECT_EQ(result.segments, segment_count(labels));
  return labels;
}

/// The edges of an unblurred 8-bit volume, in the order that docs/volumes.md gives.
EdgeList plain_graph(const VolumeView& volume, int neighbours) {
  std::vector<std::array<int, 3>> steps{{0, 0, 1}, {0, 1, 0}};
  if (neighbours == 26) steps.insert(steps.end(), {{0, 1, 1}, {0, -1, 1}});
  for (int i = 0; i < 9; ++i)
    if (neighbours == 26 || i == 4) steps.push_back({1, i / 3 - 1, i % 3 - 1});
  const ImageView& slices = volume.slices;
  const int width = slices.width;
  const int height = slices.height / volume.depth;
  EdgeList graph{int(slices.pixels()), {}};
  for (int a = 0; a < graph.nodes; ++a) {
    for (const auto [dz, dy, dx] : steps) {
      const int x = a % width + dx;
      const int y = a / width % height + dy;
      const int z = a / width / height + dz;
      if (x < 0 || x >= width || y < 0 || y >= height || z >= volume.depth) continue;
      double squares = 0;
      for (int c = 0; c < slices.channels; ++c)
        squares += std::pow(
            sample_at(slices, a % width, a / width, c) - sample_at(slices, x, z * height + y, c),
            2);
      graph.edges.push_back({a, (z * height + y) * width + x, std::sqrt(float(squares))});
    }
  }
  return graph;
}

TEST_F(Volumes, FhIsTheReferenceOnTheGraphOfVoxels) {
  for (int seed = 0; seed < effort(150, 12); ++seed) {
    Random random(seed);
    const int depth = random.between(1, 9);
    const int height = random.between(1, 12);
    const Picture picture = random_content(random, random.between(1, 20), depth * height);
    const Options options{
        .sigma = 0, .k = random.pick({0.f, 30.f, 300.f}), .min_size = random.pick({0, 5, 40})};
    const VolumeView volume{picture.view(), depth};
    const int neighbours = random.pick({6, 26});
    ASSERT_EQ(segmented(volume, options, neighbours),
              oracle(plain_graph(volume, neighbours), options))
        << seed;
  }
}

TEST_F(Volumes, OneSliceIsAnImage) {
  for (int seed = 0; seed < effort(100, 10); ++seed) {
    Random random(seed);
    const Picture picture = random_picture(random, 30);
    Options options = random_options(random);
    options.convention = Convention::original;
    ASSERT_EQ(segmented({picture.view()}, options, options.connectivity == 4 ? 6 : 26),
              oracle(picture.view(), options))
        << seed;
  }
}

TEST_F(Volumes, GiveTheSameLabelsAsOneCpuThread) {
  for (int seed = 0; seed < effort(40, 6); ++seed) {
    Random random(seed);
    const int depth = random.between(1, 12);
    Picture picture = photograph(random.between(1, 24), depth * 14, seed, random.pick({1, 3, 5}));
    for (int i = 0; seed % 3 == 0 && i < picture.shape.pixels(); ++i)
      picture.mask.push_back(i % 97 < 80);
    const VolumeView volume{picture.view(), depth, {random.pick({1., 2.5}), 1, 1}};
    const Options options = seed % 2 ? Options{} : Options{.method = Slic{.segments = 12}};
    EXPECT_EQ(segmented(volume, options, 6), segmented(volume, options, 6, {Device::cpu(), 1}))
        << seed;
  }
}

TEST_F(Volumes, SupervoxelsKeepToABall) {
  const Labels ball = label_image(24, 24 * 24, [](int x, int row) {
    return std::hypot(x - 11, row % 24 - 12, row / 24 - 13) < 8;
  });
  const Picture picture =
      paint(24, 24 * 24, 1, [&](int x, int row, int /*c*/) { return 200 * ball[row * 24 + x]; });
  const Labels labels =
      segmented({picture.view(), 24}, {.sigma = 0, .method = Slic{.segments = 64}}, 6);
  EXPECT_TRUE(refines(labels, ball));
  EXPECT_NEAR(segment_count(labels), 64, 16);
}

}  // namespace
}  // namespace felzen::test
