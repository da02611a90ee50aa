#pragma once

#include <span>
#include <vector>

namespace felzen::eval {

/// A sparse bipartite graph of rows and columns.
struct CostGraph {
  struct Edge {
    int column;
    int cost;  ///< Not negative.
  };

  int columns = 0;
  std::vector<int> starts = {0};  ///< Of each row in `edges`, and then their end.
  std::vector<Edge> edges;

  int rows() const { return int(starts.size()) - 1; }
  std::span<const Edge> row(int index) const {
    return {edges.data() + starts[index], edges.data() + starts[index + 1]};
  }
};

inline constexpr int kUnmatched = -1;

/// Each row's column in a matching of the greatest size, and of the least cost among those.
std::vector<int> cheapest_maximum_matching(const CostGraph& graph);

}  // namespace felzen::eval
