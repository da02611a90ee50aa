// Whole trees and lists of options, as programs use them.
#include <set>

#include <felzen/felzen.hpp>

#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class Hierarchies : public OnDevice {
 protected:
  static Labels segment(const Picture& picture, const Options& options) {
    return Segmenter(options, {Device::cpu(), 1}).segment(picture.view()).labels;
  }
};

TEST_F(Hierarchies, ACutIsWhatMergingThatFarGives) {
  for (int seed = 0; seed < effort(60, 6); ++seed) {
    Random random(seed);
    const Picture picture = random_picture(random, 40);
    Options options{.k = 10, .min_size = 2, .start_label = seed % 2};
    options.merge = random.pick<AnyMerging>({GreedyMerging{}, DistanceMerging{}, MsrmMerging{}});
    const Hierarchy whole = Segmenter(options, placement()).merge_tree(picture.view());
    ASSERT_EQ(whole.leaves, segment(picture, {.k = 10, .min_size = 2})) << seed;
    options.merge_to = random.between(1, 12);
    ASSERT_EQ(whole.cut({.regions = u32(options.merge_to)}).labels, segment(picture, options))
        << seed;
  }
}

TEST_F(Hierarchies, ThousandsOfLeavesBesideIslandsMakeOneTreeOnEveryDevice) {
  Picture picture = photograph(72, 60, 3);
  for (int i = 0; i < 72 * 60; ++i) picture.mask.push_back(i >= 72 * 8 || (i / 72 + i) % 2);
  const Options options{.sigma = 0, .k = 0, .min_size = 0, .connectivity = 4, .merge_to = 300};
  const Hierarchy whole = Segmenter(options, placement()).merge_tree(picture.view());
  ASSERT_GT(whole.segments, 3500);
  EXPECT_TRUE(std::ranges::is_sorted(whole.tree.merges(), {}, &MergeTree::Merge::height));
  EXPECT_EQ(whole.cut({}).labels, flood_filled(whole.cut({}).labels, 72, 4));
  EXPECT_EQ(whole.tree.regions(), 7 * 36 + 1);
  EXPECT_EQ(whole.cut({.regions = 300}).labels, segment(picture, options));
  EXPECT_EQ(whole.cut({.regions = 3000}).segments, 3000);
}

TEST_F(Hierarchies, ALargeImageIsReducedAlikeOnEveryDevice) {
  const auto in_disc = [](int x, int y) { return std::hypot(x - 250, y - 200) < 90; };
  Picture picture =
      paint(520, 400, 1, [&](int x, int y, int) { return in_disc(x, y) * 99 + x / 9; });
  for (int i = 0; i < 520 * 400; ++i) picture.mask.push_back(i % 520 > 7);
  const Options options{.sigma = 0, .method = Slic{.segments = 60, .iterations = 1}, .merge_to = 2};
  const Labels labels = Segmenter(options, placement()).segment(picture.view()).labels;
  EXPECT_EQ(labels, segment(picture, options));
  EXPECT_NE(labels[200 * 520 + 250], labels[10]);
  EXPECT_EQ(labels.back(), labels[10]);
}

TEST_F(Hierarchies, BoundaryStrengthAboveACostOutlinesThatCut) {
  const Picture picture = photograph(50, 40, 5);
  const Hierarchy whole =
      Segmenter({.k = 10, .min_size = 4}, placement()).merge_tree(picture.view());
  const std::vector<float> strength = whole.boundary_strength();
  for (const MergeTree::Merge& merge : whole.tree.merges()) {
    const Labels labels = whole.cut({.cost = merge.height}).labels;
    for (int i = 0; i < 50 * 40; ++i) {
      const bool outlined = (i % 50 < 49 && labels[i] != labels[i + 1]) ||
                            (i < 50 * 39 && labels[i] != labels[i + 50]);
      ASSERT_EQ(strength[i] > merge.height, outlined) << i;
    }
  }
}

TEST_F(Hierarchies, ALinkageGivesItsForestBack) {
  MergeTree tree(4);
  tree.join(3, 1, 2);
  tree.join(0, 1, 5);
  const std::vector<MergeTree::Link> links = tree.linkage();
  const auto* const cells = reinterpret_cast<const double*>(links.data());
  EXPECT_EQ(std::vector(cells, cells + 4 * links.size()),
            (std::vector<double>{1, 3, 2, 2, 0, 4, 5, 3, 2, 5, 11, 4}));
  const MergeTree read = MergeTree::from_linkage(4, std::span(links).first(2));
  EXPECT_EQ(read.cut({.cost = 3}), (Labels{0, 1, 2, 1}));
  EXPECT_EQ(read.cut(), (Labels{0, 0, 1, 0}));
  EXPECT_THROW(MergeTree::from_linkage(4, std::array{links[0], links[0]}), InvalidInput);
  EXPECT_THROW(MergeTree::from_linkage(3, links), InvalidInput);
}

TEST_F(Hierarchies, VariantsEqualSeparateCalls) {
  const Picture pictures[] = {photograph(40, 30, 1), photograph(21, 33, 2)};
  const std::array images{pictures[0].view(), pictures[1].view()};
  for (const NamedLists& lists :
       std::vector<NamedLists>{{{"k", {5., 20.}}, {"merge_to", {0., 3., 7.}}},
                               {{"sigma", {0., 1.}}, {"k", {5., 20.}}, {"start_label", {0., 1.}}},
                               {{"k", {5.}}, {"merge", {"greedy"}}, {"merge_cost", {0.01, 0.3}}},
                               {{"k", {5.}}, {"merge", {"msrm"}}, {"merge_similarity", {0.5, 0.9}}},
                               {{"method", {"slic"}}, {"segments", {4., 9.}}}}) {
    const std::vector<Variant> variants = variants_of({}, lists, Spelling::keywords);
    for (const bool with_trees : {false, true}) {
      Executor executor(placement());
      std::vector<DeviceArray<i32>> arrays;
      std::vector<LabelView> views;
      for (std::size_t i = 0; i < 2 * variants.size(); ++i) {
        const ImageView& image = images[i / variants.size()];
        views.push_back({arrays.emplace_back(executor, Labels(image.pixels())).data(), image.width,
                         image.height, executor.memory()});
      }
      Segmenter segmenter({}, placement());
      const auto [results, trees] =
          segment_variants(segmenter, images, views, variants, with_trees);
      for (std::size_t i = 0; i < views.size(); ++i) {
        const Labels expected =
            segment(pictures[i / variants.size()], variants[i % variants.size()].options);
        ASSERT_EQ(arrays[i].fetch(), expected) << lists.back().first << i;
        EXPECT_EQ(results[i].segments, std::ssize(std::set(std::from_range, expected)));
        EXPECT_EQ(results[i].warning.empty(),
                  results[i].segments >= int(variants[i % variants.size()].options.merge_to));
        EXPECT_EQ(trees[i] != nullptr, with_trees);
      }
    }
  }
}

TEST_F(Hierarchies, ScalesPairUpWithMinimumSizesAndNameTheirFiles) {
  const NamedLists lists{{"sigma", {0.5, 2.}}, {"k", {500., 1e6}}, {"min_size", {5., 9.}}};
  const std::vector<Variant> variants = variants_of({}, lists, Spelling::flags);
  ASSERT_EQ(variants.size(), 4);
  EXPECT_EQ(variants[1].options, (Options{.sigma = 0.5, .k = 1e6, .min_size = 9}));
  std::string name = "a.1.jpg" + suffix_of(variants[1].chosen);
  EXPECT_EQ(name, "a.1.jpg.sigma0.5.k1000000.min-size9");
  EXPECT_EQ(take_suffix(name), variants[1].chosen);
  EXPECT_EQ(name, "a.1.jpg");
  for (const char* plain : {"scan.v2", "scan.2", ".", "", "scan.jp2"})
    EXPECT_TRUE(take_suffix(name = plain).empty()) << plain;
  EXPECT_EQ(refusal([] {
              variants_of({}, {{"k", {1., 2.}}, {"min_size", {1., 2., 3.}}}, Spelling::flags);
            }),
            "--k and --min-size pair up, so their lists must be equally long");
}

}  // namespace
}  // namespace felzen::test
