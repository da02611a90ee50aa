#pragma once

#include "cuda/methods/per_image.hpp"
#include "cuda/methods/slic/superpixels.hpp"
#include "cuda/regions/describer.hpp"
#include "host/base/keyed_random.hpp"
#include "host/graph/appearance.hpp"

namespace felzen::features {

/// A method that partitions the graph of SLIC superpixels. What touches pixels runs on the
/// executor's device, and the partition on the host.
class SuperpixelMethod : public PerImageMethod {
 public:
  explicit SuperpixelMethod(MethodContext context) : executor_(context.executor) {}

 private:
  virtual Partition partition(Description regions, const Options& options, KeyedRandom random) = 0;
  void segment(const MethodImage& image, const Options& options, const LabelTarget& target) final;

  Executor& executor_;
  PixelReader reader_{executor_};
  slic::Superpixels superpixels_{executor_};
  GaborBank gabor_{executor_};
  Describer describer_{executor_};
  Renumberer renumberer_{executor_};
  Buffer<i32> parts_{executor_.space()};
};

/// Appends `segments` and `seed`.
std::vector<ParameterInfo> with_superpixel_parameters(std::vector<ParameterInfo> own);

}  // namespace felzen::features
