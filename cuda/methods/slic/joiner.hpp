#pragma once

#include "cuda/image/pixel_reader.hpp"
#include "cuda/primitives/renumbering.hpp"
#include "cuda/regions/describer.hpp"

namespace felzen::slic {

/// Joins whole superpixels to their neighbours, first the pairs that are small, and close by
/// SLIC's distance. Both calls wait.
class Joiner {
 public:
  explicit Joiner(Executor& executor);

  struct Job {
    PixelMap<Lab> image;
    float spatial_weight;  ///< Of squared pixels, against squared steps of Lab.
    i32* labels;           ///< Numbered from 0 by first appearance, before and after.
    i32* count;
  };

  /// Until only those with no neighbour have fewer than `least_area` pixels.
  void join_small(const Job& job, u32 least_area);
  /// If there are over a tenth too many, until each connected area has its share of `segments`.
  void join_surplus(const Job& job, double segments);

 private:
  template <class Merge>
  void join(const Job& job, const Merge& merge);

  Executor& executor_;
  Describer describer_;
  Renumberer renumberer_;
  Buffer<i32> groups_;
};

}  // namespace felzen::slic
