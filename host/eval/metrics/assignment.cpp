// A search for a cheapest augmenting path is quick when it succeeds nearby, and walks a whole
// contour when it fails. So a matching that ignores costs first splits the graph (Dulmage and
// Mendelsohn) into a part where every column gets a row and a part where every row gets a column.
// Each part is then assigned from its scarce side, where no search fails.
#include "host/eval/metrics/assignment.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

namespace felzen::eval {
namespace {

// Taking a contour's pixels in order would push one ever longer chain of matches along it.
std::vector<int> scattered_rows(const CostGraph& graph) {
  const int rows = graph.rows();
  int step = int(rows * 0.618) + 1;
  while (std::gcd(step, rows) != 1 && rows > 0) ++step;
  std::vector<int> order;
  for (int i = 0, row = 0; i < rows; ++i, row = (row + step) % rows)
    if (!graph.row(row).empty()) order.push_back(row);
  return order;
}

struct Matching {
  std::vector<int> column_of;
  std::vector<int> row_of;
  std::vector<int> reached_from;  ///< By column: the row before it on the path being sought.

  explicit Matching(const CostGraph& graph)
      : column_of(graph.rows(), kUnmatched),
        row_of(graph.columns, kUnmatched),
        reached_from(graph.columns) {}

  void augment(int column) {
    while (column != kUnmatched) {
      const int row = row_of[column] = reached_from[column];
      column = std::exchange(column_of[row], column);
    }
  }
};

/// The rows that some maximum matching leaves out, and the columns that they compete for.
struct Contest {
  std::vector<char> rows;
  std::vector<char> columns;
};

// What a failed search has seen is contested, and no later search need enter it.
Contest find_contest(const CostGraph& graph) {
  Matching matching(graph);
  Contest seen{std::vector<char>(graph.rows()), std::vector<char>(graph.columns)};
  std::vector<int> queue;
  const auto search = [&] {
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const int row = queue[next];
      for (const auto [column, cost] : graph.row(row)) {
        if (seen.columns[column]) continue;
        matching.reached_from[column] = row;
        if (matching.row_of[column] == kUnmatched) return column;
        seen.columns[column] = 1;
        queue.push_back(matching.row_of[column]);
      }
    }
    return kUnmatched;
  };
  for (const int start : scattered_rows(graph)) {
    queue.assign(1, start);
    if (const int free = search(); free != kUnmatched) {
      for (const int row : std::span(queue).subspan(1)) seen.columns[matching.column_of[row]] = 0;
      matching.augment(free);
    } else {
      for (const int row : queue) seen.rows[row] = 1;
    }
  }
  return seen;
}

CostGraph uncontested_part(const CostGraph& graph, const Contest& contest) {
  CostGraph part{.columns = graph.columns};
  part.edges.reserve(graph.edges.size());
  for (int row = 0; row < graph.rows(); ++row) {
    if (!contest.rows[row])
      for (const CostGraph::Edge edge : graph.row(row))
        if (!contest.columns[edge.column]) part.edges.push_back(edge);
    part.starts.push_back(int(part.edges.size()));
  }
  return part;
}

CostGraph transposed_contested_part(const CostGraph& graph, const Contest& contest) {
  CostGraph part{.columns = graph.rows(), .starts = std::vector<int>(graph.columns + 1)};
  for (int row = 0; row < graph.rows(); ++row)
    if (contest.rows[row])
      for (const CostGraph::Edge edge : graph.row(row)) ++part.starts[edge.column];
  std::inclusive_scan(part.starts.begin(), part.starts.end(), part.starts.begin());
  part.edges.resize(part.starts.back());
  for (int row = 0; row < graph.rows(); ++row)
    if (contest.rows[row])
      for (const auto [column, cost] : graph.row(row))
        part.edges[--part.starts[column]] = {row, cost};
  return part;
}

/// Shortest augmenting paths with column prices, after Jonker and Volgenant. There must be a
/// matching of all rows that have edges.
class Assigner {
 public:
  explicit Assigner(const CostGraph& graph)
      : graph_(graph), matching_(graph), columns_(graph.columns), paid_(graph.rows()) {}

  std::vector<int> solve() && {
    for (const int row : scattered_rows(graph_)) assign(row);
    return std::move(matching_.column_of);
  }

 private:
  static constexpr std::int64_t kFar = std::numeric_limits<std::int64_t>::max();

  struct Column {
    std::int64_t price = 0;
    std::int64_t distance = kFar;
    int cost = 0;  ///< Of the edge by which the search reached it.
  };

  void assign(int start) {
    nearest_free_ = kFar;
    relax(start, 0);
    while (!open_.empty()) {
      // The frontier of a search along a contour is too small to repay a heap.
      const auto nearest = std::ranges::min_element(
          open_, {}, [&](int column) { return columns_[column].distance; });
      const int column = *nearest;
      const Column& state = columns_[column];
      if (state.distance >= nearest_free_) break;
      *nearest = open_.back();
      open_.pop_back();
      closed_.push_back(column);
      const int row = matching_.row_of[column];
      relax(row, state.distance - state.price - paid_[row]);
    }
    for (int column = free_; column != kUnmatched;) {
      const int row = matching_.reached_from[column];
      paid_[row] = columns_[column].cost;
      column = matching_.column_of[row];
    }
    matching_.augment(free_);
    for (const int column : closed_)
      columns_[column].price += nearest_free_ - std::exchange(columns_[column].distance, kFar);
    for (const int column : open_) columns_[column].distance = kFar;
    closed_.clear();
    open_.clear();
  }

  void relax(int row, std::int64_t base) {
    for (const auto [column, cost] : graph_.row(row)) {
      Column& state = columns_[column];
      const std::int64_t distance = base + cost + state.price;
      if (distance >= std::min(state.distance, nearest_free_)) continue;
      matching_.reached_from[column] = row;
      state.cost = cost;
      if (matching_.row_of[column] == kUnmatched) {
        nearest_free_ = distance;
        free_ = column;
      } else if (std::exchange(state.distance, distance) == kFar) {
        open_.push_back(column);
      }
    }
  }

  const CostGraph& graph_;
  Matching matching_;
  std::vector<Column> columns_;
  std::vector<int> paid_;  ///< By row: the cost of its matched edge.
  std::vector<int> open_;
  std::vector<int> closed_;
  std::int64_t nearest_free_ = kFar;
  int free_ = kUnmatched;
};

}  // namespace

std::vector<int> cheapest_maximum_matching(const CostGraph& graph) {
  const Contest contest = find_contest(graph);
  std::vector<int> column_of = Assigner(uncontested_part(graph, contest)).solve();
  const std::vector<int> row_of = Assigner(transposed_contested_part(graph, contest)).solve();
  for (int column = 0; column < graph.columns; ++column)
    if (row_of[column] != kUnmatched) column_of[row_of[column]] = column;
  return column_of;
}

}  // namespace felzen::eval
