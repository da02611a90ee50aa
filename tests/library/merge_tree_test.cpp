// The region graph against describing merged labels afresh, and the cuts of its tree.
#include <felzen/merge_tree.hpp>

#include <array>
#include <numeric>
#include <set>

#include "cuda/regions/describer.hpp"
#include "host/graph/ants/multilevel.hpp"
#include "host/graph/merging/distance.hpp"
#include "host/graph/merging/greedy.hpp"
#include "host/graph/merging/msrm.hpp"
#include "host/graph/merging/object_cost.hpp"
#include "host/graph/region_graph.hpp"
#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

enum class Kind { centres, mean_colours, palettes, objects, pixel_pairs, appearance };

/// Small connected regions on noise, some of it masked, in few enough colours to cause ties.
class Scene {
 public:
  explicit Scene(Random& random) : width_(random.between(1, 14)), height_(random.between(2, 12)) {
    const int least_class = random.pick({0, -1});
    const int classes = random.pick({1, 3, 30});
    const int levels = random.pick({1, 3, 255});
    const auto level = [&] { return float(random.between(0, levels) * 255) / float(levels); };
    leaves = label_image(width_, height_, [&](int x, int y) {
      return random.between(x + y ? least_class : 0, classes);
    });
    leaves = flood_filled(leaves, width_, 4);
    for (const int leaf : leaves) {
      const float colour[] = {level(), level(), level()};
      rgb_.push_back(leaf < 0 ? Rgb{Rgb::kMasked} : Rgb::of(colour[0], colour[1], colour[2]));
      lab_.push_back(leaf < 0 ? Lab{Lab::kMasked} : Lab::of(colour[0], colour[1], colour[2]));
    }
  }

  Labels painted(const Labels& label_of_leaf) const {
    Labels labels = leaves;
    for (int& label : labels) label = label < 0 ? kMaskedLabel : label_of_leaf[label];
    return labels;
  }
  bool is_connected(const Labels& label_of_leaf) const {
    const Labels labels = painted(label_of_leaf);
    return labels == flood_filled(labels, width_, 4);
  }

  /// Of the leaves. Histograms last until the next call.
  Description describe(Kind kind) { return describe(kind, leaves, describer_); }
  /// Of merged leaves, without disturbing the other.
  Description describe(Kind kind, const Labels& label_of_leaf) {
    return describe(kind, painted(label_of_leaf), second_describer_);
  }

  Labels leaves;

 private:
  Description describe(Kind kind, const Labels& labels, Describer& describer) {
    const DeviceArray resident(executor_, labels);
    const DeviceArray resident_rgb(executor_, rgb_);
    const DeviceArray resident_lab(executor_, lab_);
    const Executor::Call call(executor_, {});
    const PixelMap<Rgb> rgb{resident_rgb.data(), width_, height_};
    const PixelMap<Lab> lab{resident_lab.data(), width_, height_};
    const LabelMap map{resident.data(), width_, height_};
    const u32 count = std::ranges::max(labels) + 1;
    using namespace descriptors;
    if (kind == Kind::centres) return describer.describe(map, count, Centres{lab});
    if (kind == Kind::mean_colours) return describer.describe(map, count, MeanColours{rgb});
    if (kind == Kind::palettes) return describer.palettes(map, count, rgb);
    CuePyramid pyramid(executor_);
    if (kind == Kind::objects)
      return describer.describe(map, count, Objects{lab, pyramid.build(lab)});
    if (kind == Kind::pixel_pairs) return describer.describe(map, count, PixelPairs{rgb, map});
    features::GaborBank bank(executor_);
    return describer.describe(map, count, Appearance{lab, bank.run(lab, true)});
  }

  int width_;
  int height_;
  std::vector<Rgb> rgb_;
  std::vector<Lab> lab_;
  Executor executor_{OnDevice::placement(1)};
  Describer describer_{executor_};
  Describer second_describer_{executor_};
};

class Trees : public OnDevice {};

float object_cost(const Description& regions, u32 border) {
  const descriptors::Objects unscaled{.image = {.height = 12}, .cues = {.pixels_per_cell = 1}};
  return merging::ObjectCost({}, unscaled)(regions, border);
}

/// What a description says of a border and its two sides, going from the lower label to the higher.
std::vector<double> facts_of(const Description& regions, u32 border, bool reversed) {
  auto [a, b, length] = regions.borders[border];
  if (reversed) std::swap(a, b);
  std::vector<double> facts{double(length), double(regions.areas[a]), double(regions.areas[b])};
  for (const i32 region : {a, b})
    for (const double sum : regions.sums[region]) facts.push_back(sum);
  for (std::size_t i = 0; const double sum : regions.border_sums[border])
    facts.push_back(i++ < regions.border_sums.directed && reversed ? -sum : sum);
  if (!regions.histograms.empty()) facts.push_back(object_cost(regions, border));
  if (!regions.palettes.empty()) facts.push_back(merging::colour_similarity(regions, a, b));
  return facts;
}

void expect_as_described_afresh(RegionGraph& graph, const Labels& labels,
                                const Description& fresh) {
  std::map<std::pair<int, int>, std::vector<double>> expected;
  for (u32 border = 0; border < fresh.borders.size(); ++border)
    expected[{fresh.borders[border].a, fresh.borders[border].b}] = facts_of(fresh, border, false);
  std::map<std::pair<int, int>, std::vector<double>> found;
  for (u32 border = 0; border < graph.description().borders.size(); ++border) {
    const int a = labels[graph.border(border).a];
    const int b = labels[graph.border(border).b];
    const u32 heir = graph.heir(border);
    ASSERT_EQ(heir == kNone, a == b);
    ASSERT_EQ(heir == border, graph.is_open(border));
    if (a == b) continue;
    ASSERT_EQ(std::minmax(a, b),
              std::minmax(labels[graph.border(heir).a], labels[graph.border(heir).b]));
    if (heir != border) continue;
    ASSERT_TRUE(
        found.emplace(std::minmax(a, b), facts_of(graph.description(), border, a > b)).second);
  }
  EXPECT_EQ(found, expected);
}

std::multiset<u32> open_borders_at(const RegionGraph& graph, i32 region) {
  std::multiset<u32> borders;
  for (u32 i = 0; i < graph.description().borders.size(); ++i)
    if (graph.is_open(i) && (graph.border(i).a == region || graph.border(i).b == region))
      borders.insert(i);
  return borders;
}

TEST_F(Trees, AContractedGraphEqualsThatOfTheMergedLabels) {
  Random random(14);
  for (int trial = 0; trial < effort(300, 10); ++trial) {
    SCOPED_TRACE(trial);
    Scene scene(random);
    // Pairs of pixels are left out, since those across a border are never counted.
    const Kind kind = std::array{Kind::centres, Kind::mean_colours, Kind::palettes, Kind::objects,
                                 Kind::appearance}[trial % 5];
    RegionGraph graph(scene.describe(kind));
    const int last_leaf = int(graph.tree().leaves()) - 1;
    const int last_border = int(graph.description().borders.size()) - 1;
    for (int step = random.between(0, last_leaf); step > 0 && last_border >= 0; --step) {
      Adjacency pair = graph.border(random.between(0, last_border));
      if (step % 8 == 0) pair.b = random.between(0, last_leaf);  // They need not touch.
      const auto a = i32(graph.find(pair.a));
      const auto b = i32(graph.find(pair.b));
      if (a == b) continue;
      const std::multiset<u32> before[] = {open_borders_at(graph, a), open_borders_at(graph, b)};
      const auto [region, inherited] = graph.join(a, b, 0);
      std::multiset<u32> heirs;
      for (const u32 border : before[i32(region) == a]) heirs.insert(graph.heir(border));
      heirs.erase(kNone);
      ASSERT_EQ(std::multiset(inherited.begin(), inherited.end()), heirs);
      if (random.between(0, 2)) continue;
      const std::span<const u32> listed = graph.borders_of(region);
      ASSERT_EQ(std::multiset(listed.begin(), listed.end()), open_borders_at(graph, i32(region)));
    }
    const Labels labels = graph.tree().cut();
    expect_as_described_afresh(graph, labels, scene.describe(kind, labels));
  }
}

TEST_F(Trees, ABackgroundTakesInManySpecksQuickly) {
  constexpr i32 kSpecks = 200'000;
  Description star{.areas = std::vector(kSpecks + 1, 1u)};
  for (i32 speck = 0; speck < kSpecks; ++speck) star.borders.push_back({speck, kSpecks, 1});
  RegionGraph graph(std::move(star));
  std::size_t handed_over = 0;
  for (u32 speck = 0; speck < kSpecks; ++speck)
    handed_over += graph.join(speck, graph.find(kSpecks), 0).inherited.size();
  EXPECT_EQ(handed_over, 0u);
  EXPECT_EQ(graph.description().areas[graph.find(0)], kSpecks + 1u);
}

TEST_F(Trees, ACutIsTheLabelsAsTheyWereAtThatMerge) {
  Random random(15);
  for (int trial = 0; trial < 300; ++trial) {
    Labels labels(random.between(1, 30));
    std::ranges::iota(labels, 0);
    MergeTree tree(u32(labels.size()));
    std::vector<Labels> history{labels};
    std::vector<float> costs;
    for (int step = random.between(0, 60); step > 0; --step) {
      const u32 kept = tree.find(random.between(0, int(labels.size()) - 1));
      const u32 gone = tree.find(random.between(0, int(labels.size()) - 1));
      if (kept == gone) continue;
      tree.join(kept, gone, costs.emplace_back(random.between(0, 9)));
      std::ranges::replace(labels, int(gone), int(kept));
      history.push_back(renumbered(labels));
    }
    ASSERT_TRUE(std::ranges::is_sorted(tree.merges(), {}, &MergeTree::Merge::height));
    ASSERT_EQ(tree.cut(), history.back());
    for (int query = 0; query < 20; ++query) {
      const Cut cut{u32(random.between(0, 35)), random.between(-1, 20) / 2.};
      std::size_t taken = 0;
      while (taken < costs.size() && costs[taken] <= cut.cost &&
             labels.size() - taken > cut.regions)
        ++taken;
      ASSERT_EQ(tree.cut(cut), history[taken]) << trial;
    }
  }
}

MergeTree grown(Scene& scene, int rule, Cut stop) {
  using namespace merging;
  if (rule == 0) return merge_greedily(scene.describe(Kind::objects), object_cost, stop);
  if (rule == 1) return merge_greedily(scene.describe(Kind::mean_colours), distance_cost, stop);
  if (rule == 2)
    return merge_most_similar(scene.describe(Kind::palettes), colour_similarity, 0, stop.regions);
  return merge_most_similar(scene.describe(Kind::pixel_pairs), sum_and_difference_similarity, 0,
                            stop.regions);
}

TEST_F(Trees, CuttingTheWholeTreeEqualsStoppingEarly) {
  Random random(16);
  for (int trial = 0; trial < effort(200, 8); ++trial) {
    Scene scene(random);
    const int rule = trial % 4;
    const MergeTree whole = grown(scene, rule, {});
    ASSERT_TRUE(scene.describe(Kind::centres, whole.cut()).borders.empty()) << trial;
    const int count = random.between(int(whole.regions()), int(whole.leaves()));
    const Labels labels = whole.cut({.regions = u32(count)});
    ASSERT_EQ(std::ranges::max(labels) + 1, count) << trial;
    ASSERT_EQ(labels, grown(scene, rule, {.regions = u32(count)}).cut()) << trial;
    ASSERT_TRUE(scene.is_connected(labels)) << trial;
    ASSERT_TRUE(refines(labels, whole.cut({.regions = u32(count) / 2}))) << trial;
    // MSRM's rounds are not in the order of cost, so its threshold is not a cut.
    if (rule > 1 || whole.merges().empty()) continue;
    const Cut by_cost{.cost =
                          whole.merges()[random.between(0, int(whole.merges().size()) - 1)].height};
    ASSERT_EQ(whole.cut(by_cost), grown(scene, rule, by_cost).cut()) << trial;
  }
}

TEST_F(Trees, EachOfTheAntsLevelsIsACutIntoFewerConnectedRegions) {
  Random random(17);
  for (int trial = 0; trial < effort(40, 2); ++trial) {
    Scene scene(random);
    const MergeTree tree =
        ants::merge_by_levels(scene.describe(Kind::appearance), {10, 8, ants::Choice::sample},
                              features::KeyedRandom(trial));
    ASSERT_TRUE(scene.describe(Kind::centres, tree.cut()).borders.empty()) << trial;
    auto before = int(tree.leaves());
    for (double level = 0; before > int(tree.regions()); ++level) {
      const Labels labels = tree.cut({.cost = level});
      ASSERT_TRUE(scene.is_connected(labels)) << trial;
      const int after = std::ranges::max(labels) + 1;
      ASSERT_LT(after, std::exchange(before, after)) << trial;
    }
  }
}

}  // namespace
}  // namespace felzen::test
