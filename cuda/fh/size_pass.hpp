#pragma once

#include "cuda/fh/engine.hpp"
#include "cuda/image/pixel_reader.hpp"
#include "cuda/primitives/renumbering.hpp"

namespace felzen {

/// FH's size pass over the pixel grid, starting from any segments.
class GridSizePass {
 public:
  explicit GridSizePass(MethodContext context);

  /// `target` holds labels numbered by first appearance from 0, and their count. Segments below
  /// `options.min_size` join a neighbour, and labels then start at `target.start_label`. Waits.
  void run(const Planes& image, const Options& options, const LabelTarget& target);

 private:
  Executor& executor_;
  Engine& engine_;
  Renumberer renumberer_;
  ScanScratch scan_;
  Buffer<u32> areas_;
  Buffer<u32> places_;
  Buffer<WeightedEdge> edges_;
  Buffer<i32> groups_;
};

}  // namespace felzen
