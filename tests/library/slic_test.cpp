#include <cmath>

#include <felzen/segmenter.hpp>

#include "cuda/methods/slic/fragments.hpp"
#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

/// The rule for fragments, with nothing clever in it.
struct PlainFragments {
  PlainFragments(const Labels& clusters, int width, int largest_fragment)
      : pieces(flood_filled(clusters, width, 4)) {
    std::map<int, std::pair<int, int>> largest;
    for (int i = 0; i < std::ssize(pieces); ++i) {
      if (pieces[i] < 0) continue;
      const std::pair rank(++areas[pieces[i]], -pieces[i]);
      largest[clusters[i]] = std::max(largest[clusters[i]], rank);
      if (i % width) touch(pieces[i], pieces[i - 1]);
      if (i >= width) touch(pieces[i], pieces[i - width]);
    }
    for (const auto& [cluster, rank] : largest) owners[-rank.second] = -rank.second;
    for (const auto& [piece, area] : areas)
      if (area > largest_fragment) owners[piece] = piece;
  }

  void touch(int a, int b) {
    if (b < 0 || a == b) return;
    ++borders[a][b];
    ++borders[b][a];
  }

  void spread() {
    for (std::map<int, int> before; before != owners;) {
      before = owners;
      for (const auto& [piece, neighbours] : borders) {
        std::pair best(0, 0);
        for (const auto& [other, length] : neighbours)
          if (before.contains(other)) best = std::max(best, {length, -before[other]});
        if (best.first) owners.try_emplace(piece, -best.second);
      }
    }
  }

  Labels labels() {
    spread();
    for (const auto& [piece, area] : areas) {
      bool largest = true;
      for (const auto& [other, length] : borders[piece])
        largest &= std::pair(area, -piece) > std::pair(areas[other], -other);
      if (largest) owners.try_emplace(piece, piece);
    }
    spread();
    Labels result = pieces;
    for (int& label : result) label = label < 0 ? label : owners.at(label);
    return renumbered(result);
  }

  Labels pieces;
  std::map<int, int> areas;
  std::map<int, std::map<int, int>> borders;
  std::map<int, int> owners;
};

class Slic : public OnDevice {
 public:
  static Segmentation segment(const Picture& picture, int segments, double compactness = 10) {
    return segment_with(picture, {.segments = segments, .compactness = compactness});
  }
  static Segmentation segment_with(const Picture& picture, const felzen::Slic& own) {
    return Segmenter({.sigma = 0, .method = own}, placement()).segment(picture.view());
  }
  static std::map<int, int> areas(const Labels& labels) {
    std::map<int, int> found;
    for (const int label : labels)
      if (label >= 0) ++found[label];
    return found;
  }
  template <class Inside>
  static Picture masked(Picture picture, const Inside& inside) {
    for (int y = 0; y < picture.shape.height; ++y)
      for (int x = 0; x < picture.shape.width; ++x) picture.mask.push_back(inside(x, y));
    return picture;
  }
  static Picture flat(int width, int height) {
    return paint(width, height, 3, [](int, int, int) { return 90; });
  }
};

// Taller cells move their centres by fewer of their rows. White makes the largest sums.
TEST_F(Slic, SamplingRowsLeavesTheCentresOfAFlatImageInPlace) {
  for (const int side : {17, 34, 45, 64, 75}) {
    const Picture white = paint(2 * side, 3 * side, 3, [](int, int, int) { return 255; });
    EXPECT_EQ(
        segment(white, 6).labels,
        label_image(2 * side, 3 * side, [=](int x, int y) { return y / side * 2 + x / side; }))
        << side;
  }
}

TEST_F(Slic, AFlatImageGivesSquares) {
  EXPECT_EQ(segment(flat(64, 64), 16).labels,
            label_image(64, 64, [](int x, int y) { return y / 16 * 4 + x / 16; }));
  EXPECT_EQ(segment(flat(140, 70), 2).labels,
            label_image(140, 70, [](int x, int) { return x / 70; }));
}

TEST_F(Slic, NoSuperpixelCrossesAStep) {
  const Picture step = paint(64, 64, 3, [](int x, int, int) { return x < 27 ? 0 : 255; });
  EXPECT_TRUE(
      refines(segment(step, 16).labels, label_image(64, 64, [](int x, int) { return x < 27; })));
}

TEST_F(Slic, NoiseGivesConnectedLabelsInAboutTheNumberAskedFor) {
  Random random(3);
  const Picture noise = paint(64, 64, 3, [&](int, int, int) { return random.between(0, 255); });
  for (const double compactness : {0., 10., 100.}) {
    const Segmentation result = segment(noise, 16, compactness);
    EXPECT_EQ(result.labels, flood_filled(result.labels, 64, 4));
    EXPECT_NEAR(result.segments, 16, 6);
  }
}

TEST_F(Slic, FragmentsJoinAlongTheirLongestBorders) {
  Executor executor(placement());
  slic::FragmentAbsorber absorber(executor);
  Random random(7);
  for (int trial = 0; trial < effort(150, 20); ++trial) {
    const int width = random.between(1, 40);
    const int height = random.between(1, 40);
    const int count = random.between(2, 9);
    const int masked_percent = random.pick({0, 0, 20, 45});
    const int largest_fragment = random.pick({0, 3, 12, 500});
    const Labels clusters = label_image(width, height, [&](int, int) {
      return random.between(0, 99) < masked_percent ? -1 : random.between(0, count - 1);
    });
    const DeviceArray<i32> input(executor, clusters);
    const DeviceArray<i32> output(executor, Labels(clusters.size() + 1));
    const Executor::Call call(executor, {});
    absorber.run({input.data(), width, height}, count, masked_percent > 0, largest_fragment,
                 {output.data(), output.data() + clusters.size()});
    ASSERT_EQ(executor.fetch(output.data(), clusters.size()),
              PlainFragments(clusters, width, largest_fragment).labels())
        << trial;
  }
}

TEST_F(Slic, ALineIsCutIntoTheNumberAskedFor) {
  EXPECT_EQ(segment(flat(200, 1), 5).labels,
            label_image(200, 1, [](int x, int) { return x / 40; }));
  EXPECT_EQ(segment(flat(1, 200), 5).labels,
            label_image(1, 200, [](int, int y) { return y / 40; }));
  EXPECT_EQ(segment(flat(5, 3), 1000).segments, 15);
}

TEST_F(Slic, TheNumberAskedForLiesInsideTheMask) {
  Picture picture = flat(64, 64);
  for (int i = 0; i < 64 * 64; ++i) picture.mask.push_back(i % 64 < 32 && i / 64 < 32);
  EXPECT_EQ(segment(picture, 16).labels, label_image(64, 64, [](int x, int y) {
              return x < 32 && y < 32 ? y / 8 * 4 + x / 8 : kMaskedLabel;
            }));
}

TEST_F(Slic, AThinMaskHoldsTheNumberAskedFor) {
  bool (*const shapes[])(int, int) = {
      [](int x, int y) { return std::abs(std::hypot(x - 60, y - 60) - 45) < 3; },
      [](int x, int y) { return std::abs(x - y) < 2; },
      [](int x, int y) { return x % 15 < 2 || y < 2; },
      [](int x, int y) { return x % 20 == 0 || y % 20 == 0; }};
  for (const auto shape : shapes) {
    for (const int segments : {1, 10, 40}) {
      const Segmentation result = segment(masked(photograph(120, 120, 3), shape), segments);
      EXPECT_NEAR(result.segments, segments, segments / 10.);
      EXPECT_EQ(result.labels, flood_filled(result.labels, 120, 4));
      for (const auto& [label, area] : areas(result.labels))
        EXPECT_LT(area * segments,
                  3 * std::ranges::count_if(result.labels, [](int own) { return own >= 0; }));
    }
  }
}

TEST_F(Slic, JoiningInAThinMaskKeepsAStep) {
  const Picture step = masked(paint(120, 120, 3, [](int x, int, int) { return x < 47 ? 0 : 255; }),
                              [](int x, int y) { return std::abs(x - y) < 2; });
  EXPECT_TRUE(refines(segment(step, 5).labels, label_image(120, 120, [](int x, int y) {
                        return std::abs(x - y) < 2 ? int{x < 47} : kMaskedLabel;
                      })));
}

TEST_F(Slic, SpecksInAMaskTakeNothingFromTheRest) {
  const auto bar_and_specks = [](int x, int y) { return y < 6 || (y == 60 && x % 4 == 0); };
  EXPECT_EQ(segment(masked(flat(120, 120), bar_and_specks), 8).segments, 8 + 30);
}

TEST_F(Slic, NoSegmentIsBelowTheSizeFactor) {
  Random random(3);
  const Picture noise = paint(64, 64, 3, [&](int, int, int) { return random.between(0, 255); });
  for (const Picture& picture : {noise, photograph(64, 64, 1)}) {
    for (const double factor : {0.1, 0.5, 2.}) {
      const Labels labels =
          segment_with(picture, {.segments = 64, .min_size_factor = factor}).labels;
      EXPECT_EQ(labels, flood_filled(labels, 64, 4));
      for (const auto& [label, area] : areas(labels)) EXPECT_GE(area, int(factor * 64));
    }
  }
  const Labels clusters = segment_with(noise, {.segments = 64, .connected = false}).labels;
  EXPECT_EQ(areas(clusters).size(), 64u);
  EXPECT_EQ(segment_with(noise, {.segments = 64, .min_size_factor = 0}).labels,
            flood_filled(clusters, 64, 4));
}

TEST_F(Slic, RgbTreatsItsChannelsAlike) {
  const Picture picture = photograph(64, 48, 2);
  const Picture swapped = paint(64, 48, 3, [&](int x, int y, int c) {
    return sample_at(picture.view(), x, y, c < 2 ? 1 - c : c);
  });
  const auto agree_in = [&](felzen::Slic::ColourSpace space) {
    return segment_with(picture, {.segments = 20, .colour_space = space}).labels ==
           segment_with(swapped, {.segments = 20, .colour_space = space}).labels;
  };
  EXPECT_TRUE(agree_in(felzen::Slic::ColourSpace::rgb));
  EXPECT_FALSE(agree_in(felzen::Slic::ColourSpace::lab));
}

}  // namespace
}  // namespace felzen::test
