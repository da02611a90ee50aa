// Ants that walk a graph of similarities, and lay pheromone on links within regions.
#pragma once

#include <vector>

#include <felzen/method_options.hpp>

#include "host/base/keyed_random.hpp"
#include "host/graph/weighted_graph.hpp"

namespace felzen::ants {

/// How an ant picks its next link.
using Choice = Ants::Choice;

/// Similarities are weights as shares of the graph's greatest.
double move_probability(double mean_similarity);
/// For a remembered path of these similarities. An uneven one has probably crossed a border.
double penalty_probability(std::span<const double> similarities);

/// One ant per node.
class Colony {
 public:
  Colony(const features::WeightedGraph& graph, Choice choice);

  /// All ants read the pheromone of the step before.
  void step(features::KeyedRandom random);
  /// Takes 1 from every link.
  void evaporate();
  i32 pheromone(u32 link) const { return pheromone_[link]; }

 private:
  static constexpr u32 kMemory = 4;
  using Neighbour = features::WeightedGraph::Neighbour;

  struct Ant {
    u32 node;
    u32 steps = 0;  ///< Since it last forgot its path.
    /// The nodes that it left and the links that it took, as rings.
    u32 nodes[kMemory] = {kNone, kNone, kNone, kNone};
    u32 links[kMemory] = {};
  };

  void move(Ant& ant, features::KeyedRandom random);

  const features::WeightedGraph& graph_;
  Choice choice_;
  std::vector<Ant> ants_;
  std::vector<double> similarities_;
  std::vector<i32> pheromone_;
  std::vector<i32> changes_;
  std::vector<double> odds_;
};

}  // namespace felzen::ants
