#pragma once

#include "cuda/primitives/renumbering.hpp"
#include "cuda/regions/cues.hpp"
#include "cuda/regions/describer.hpp"
#include "host/graph/merging/greedy.hpp"

namespace felzen::merging {

/// Merges greedily towards what people call objects.
///
/// `ObjectCost` needs over a kilobyte per region, and was fitted on about a thousand of them. Where
/// there are more, Ward's method on their mean colours first brings them down to that.
class ObjectMerger {
 public:
  ObjectMerger(Executor& executor, Describer& describer)
      : executor_(executor), describer_(describer) {}

  /// The whole tree. Waits.
  MergeTree merge(const LabelMap& map, u32 regions, const PixelMap<Lab>& image);

 private:
  MergeTree merge_few(const LabelMap& map, u32 regions, const PixelMap<Lab>& image);

  Executor& executor_;
  Describer& describer_;
  CuePyramid pyramid_{executor_};
  Renumberer renumberer_{executor_};
  Buffer<i32> table_{executor_.space()};
  Buffer<i32> groups_{executor_.space()};
};

}  // namespace felzen::merging
