#pragma once

#include "cuda/primitives/renumbering.hpp"

namespace felzen {

/// Splits a map of classes or labels into connected components, numbered by first appearance.
class ComponentFinder {
 public:
  explicit ComponentFinder(Executor& executor);

  /// `connectivity` is 4 or 8. `target.labels` may be the map's. Does not wait.
  void find(const LabelMap& map, int connectivity, const LabelTarget& target);
  /// The same for the intersection of two maps: pixels belong together if they do in both.
  void intersect(const LabelMap& map, const i32* other, int connectivity,
                 const LabelTarget& target);

 private:
  template <class Map>
  void find_by_pixels(const Map& map, bool diagonal, const LabelTarget& target);
  template <class Map>
  void find_by_runs(const Map& map, bool diagonal, const LabelTarget& target);

  Executor& executor_;
  Renumberer renumberer_;
  Buffer<i32> parents_;
  Buffer<int> run_ends_;
  Buffer<u32> row_starts_;
};

}  // namespace felzen
