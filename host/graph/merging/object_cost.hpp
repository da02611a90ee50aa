// How unwilling people are to see two neighbouring regions as one thing.
#pragma once

#include "cuda/regions/description.hpp"
#include "cuda/regions/object_descriptor.hpp"
#include "host/base/network.hpp"

namespace felzen::merging {

/// A cost for `merge_greedily`, which reads `descriptors::Objects`.
class ObjectCost {
 public:
  using Model = Network<43>;

  /// Fitted to people's segmentations of BSDS500's training images, by bench/fit/fit.py.
  static Model::Weights fitted();

  ObjectCost(const Description& leaves, const descriptors::Objects& descriptor,
             Model::Weights weights = fitted());

  /// None depends on which side of the border is which, or on the image's resolution.
  Model::Inputs features(const Description& regions, u32 border) const;
  float operator()(const Description& regions, u32 border) const;

 private:
  Model::Weights weights_;
  float pixels_per_cell_;
  float height_;
  float mean_energy_ = 0;
};

}  // namespace felzen::merging
