#pragma once

#include "cuda/methods/ers/cut.hpp"
#include "cuda/methods/ers/graph_builder.hpp"
#include "cuda/methods/ers/parallel_greedy.hpp"
#include "cuda/primitives/renumbering.hpp"

namespace felzen::ers {

/// Entropy-rate superpixels (Liu, Tuzel, Ramalingam and Chellappa, 2011).
class Superpixels {
 public:
  /// A 1080p photograph takes about a thousand rounds. Where one region swallows the others one at
  /// a time, as it does without balance, a GPU stops after `most_rounds` and the host takes over.
  explicit Superpixels(Executor& executor, int most_rounds = 3000);

  /// Waits.
  void run(const PixelMap<Rgb>& image, const Settings& settings, const LabelTarget& target);

 private:
  void choose_on_host(const Graph& graph, u32 segments);

  Executor& executor_;
  int most_rounds_;
  GraphBuilder builder_;
  ParallelGreedy parallel_;
  Cut cut_;
  Renumberer renumberer_;
};

}  // namespace felzen::ers
