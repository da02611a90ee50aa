#pragma once

#include <memory>
#include <vector>

#include <felzen/regions.hpp>

#include "cuda/runtime/executor.hpp"

namespace felzen {

class PairCounter;

/// Finds which labels touch, and along how many pairs of 4-neighbours.
class AdjacencyFinder {
 public:
  explicit AdjacencyFinder(Executor& executor);
  ~AdjacencyFinder();

  /// `labels` are in the executor's memory. Waits.
  std::vector<Adjacency> find(const std::int32_t* labels, int width, int height);

 private:
  Executor& executor_;
  std::unique_ptr<PairCounter> counter_;
};

}  // namespace felzen
