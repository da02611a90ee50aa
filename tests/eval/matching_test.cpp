#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include <felzen/error.hpp>

#include "host/eval/metrics/assignment.hpp"
#include "host/eval/metrics/boundary_match.hpp"

namespace felzen::eval {
namespace {

using Merit = std::pair<int, int>;  // The size, and the negated cost.

Merit best_over_all_subsets(const CostGraph& graph) {
  std::vector<Merit> best(1U << graph.columns);
  for (int row = 0; row < graph.rows(); ++row) {
    const std::vector<Merit> before = best;
    for (unsigned usable = 0; usable < best.size(); ++usable) {
      for (const auto [column, cost] : graph.row(row)) {
        if (!(usable >> column & 1)) continue;
        const auto [size, gain] = before[usable ^ 1U << column];
        best[usable] = std::max(best[usable], {size + 1, gain - cost});
      }
    }
  }
  return best.back();
}

TEST(Assignment, EqualsBruteForce) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    CostGraph graph{.columns = int(random() % 11)};
    const unsigned sparsity = 1 + random() % 6;
    for (unsigned rows = random() % 13; rows > 0; --rows) {
      for (int column = 0; column < graph.columns; ++column)
        if (random() % sparsity == 0)
          graph.edges.push_back({column, int(random() % (trial % 2 ? 3 : 435))});
      graph.starts.push_back(int(graph.edges.size()));
    }
    const std::vector<int> matching = cheapest_maximum_matching(graph);
    Merit merit;
    for (int row = 0; row < graph.rows(); ++row) {
      if (matching[row] == kUnmatched) continue;
      ASSERT_EQ(std::ranges::count(matching, matching[row]), 1);
      const auto edge = std::ranges::find(graph.row(row), matching[row], &CostGraph::Edge::column);
      ASSERT_NE(edge, graph.row(row).end());
      merit = {merit.first + 1, merit.second - edge->cost};
    }
    ASSERT_EQ(merit, best_over_all_subsets(graph)) << "trial " << trial;
  }
}

std::vector<Point> lines_at(const std::vector<int>& columns) {
  std::vector<Point> points;
  for (int y = 0; y < 321; ++y)
    for (const int x : columns) points.push_back({x, y});
  return points;
}

PrecisionRecall match(const std::vector<Point>& ours,
                      const std::vector<std::vector<Point>>& humans) {
  return match_boundaries(ours, humans, 481, 321).rates();
}

TEST(BoundaryMatch, ReachesFourPixelsButNotFive) {
  EXPECT_EQ(match(lines_at({104}), {lines_at({100})}).f(), 1);
  EXPECT_EQ(match(lines_at({105}), {lines_at({100})}).f(), 0);
}

TEST(BoundaryMatch, IsOneToOne) {
  const PrecisionRecall rates = match(lines_at({98, 102}), {lines_at({100})});
  EXPECT_EQ(rates.precision, 0.5);
  EXPECT_EQ(rates.recall, 1);
}

TEST(BoundaryMatch, PrecisionTakesAnyHumanAndRecallSumsThem) {
  const PrecisionRecall rates = match(lines_at({0, 480}), {lines_at({1, 200}), lines_at({479})});
  EXPECT_EQ(rates.precision, 1);
  EXPECT_DOUBLE_EQ(rates.recall, 2.0 / 3);
}

TEST(BoundaryMatch, ToleranceIsADiscThatDoesNotWrap) {
  for (int y = 0; y < 8; ++y)
    for (const int x : {0, 1, 2, 3, 4, 5, 6, 7, 479, 480})
      EXPECT_EQ(match({{x, y}}, {{{2, 2}}}).f(), (x - 2) * (x - 2) + (y - 2) * (y - 2) <= 18);
}

TEST(BoundaryMatch, NoBoundaryScoresZero) {
  EXPECT_EQ(match({}, {lines_at({100})}).f(), 0);
  EXPECT_EQ(match(lines_at({100}), {lines_at({})}).f(), 0);
}

TEST(BoundaryMatch, RefusesTooManyPairs) {
  const std::vector<std::vector<Point>> all = {marked_points(BoundaryMap(1000 * 1000, 1), 1000)};
  EXPECT_THROW(match_boundaries(all[0], all, 1000, 1000), InvalidInput);
}

}  // namespace
}  // namespace felzen::eval
