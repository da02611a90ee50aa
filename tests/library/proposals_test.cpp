#include <set>

#include <felzen/felzen.hpp>

#include "tests/support/device.hpp"
#include "tests/support/partitions.hpp"

namespace felzen::test {
namespace {

class Search : public OnDevice {};

TEST_F(Search, FindsTwoRectanglesAmongItsFirstBoxes) {
  const Box wanted[] = {{10, 8, 39, 37}, {50, 30, 89, 54}};
  const Picture picture = paint(100, 70, 3, [&](int x, int y, int c) {
    return wanted[c % 2].overlap({x, y, x, y}) > 0 ? 220 : 60;
  });
  const Proposals found =
      SelectiveSearch(placement()).propose(picture.view(), {.max_boxes = 8, .sigma = 0});
  for (const Box& box : wanted) EXPECT_TRUE(std::ranges::contains(found.boxes, box));
}

void expect_masks_fit(const Proposals& found, const Picture& picture) {
  const std::vector<RunLengthMask> encoded = encode_masks(found);
  for (std::size_t i = 0; i < found.boxes.size(); i += 3) {
    Labels labels(std::from_range, found.mask(i));
    for (int pixel = 0; pixel < std::ssize(labels); ++pixel)
      ASSERT_TRUE(--labels[pixel] < 0 ||
                  !reference::is_masked(picture.view(), pixel % found.width, pixel / found.width));
    ASSERT_EQ(labels, flood_filled(labels, found.width, 4));
    const RunLengthMask plain = encode_masks({labels.data(), found.width, found.height}).at(0);
    ASSERT_EQ(plain.area, found.areas[i]);
    ASSERT_EQ(found.boxes[i],
              (Box{plain.x, plain.y, plain.x + plain.width - 1, plain.y + plain.height - 1}));
    ASSERT_EQ(encoded[i].counts, plain.counts);
  }
}

TEST_F(Search, GivesDistinctBoxesAroundConnectedMasksAsOneCpuThreadDoes) {
  SelectiveSearch search(placement());
  for (int seed = 0; seed < effort(60, 6); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Picture picture = random_picture(random, effort(60, 24));
    SearchOptions options{.mode = SearchOptions::Mode(seed % 3),
                          .ranking = SearchOptions::Ranking(seed % 2),
                          .seed = u32(seed),
                          .scales = {20},
                          .masks = true};
    const Proposals found = search.propose(picture.view(), options);
    ASSERT_EQ(std::set(std::from_range, found.boxes).size(), found.boxes.size());
    expect_masks_fit(found, picture);
    options.max_boxes = 7;
    const std::size_t kept = std::min<std::size_t>(7, found.boxes.size());
    ASSERT_EQ(SelectiveSearch({Device::cpu(), 1}).propose(picture.view(), options).boxes,
              std::vector(found.boxes.begin(), found.boxes.begin() + kept));
  }
}

TEST_F(Search, AnotherSeedReordersTheSameBoxes) {
  const Picture picture = photograph(90, 70, 4);
  SelectiveSearch search(placement());
  for (const auto ranking : {SearchOptions::Ranking::learned, SearchOptions::Ranking::random}) {
    const auto boxes = [&](u32 seed) {
      return search.propose(picture.view(), {.ranking = ranking, .seed = seed}).boxes;
    };
    EXPECT_NE(boxes(1), boxes(2));
    EXPECT_TRUE(std::ranges::is_permutation(boxes(1), boxes(2)));
  }
}

}  // namespace
}  // namespace felzen::test
