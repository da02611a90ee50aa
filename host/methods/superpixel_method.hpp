#pragma once

#include "cuda/methods/slic/superpixels.hpp"
#include "cuda/regions/describer.hpp"
#include "host/base/keyed_random.hpp"
#include "host/graph/appearance.hpp"
#include "host/methods/fields.hpp"
#include "host/methods/per_image.hpp"
#include "host/methods/registry.hpp"

namespace felzen::features {

/// A method that partitions the graph of SLIC superpixels. What touches pixels runs on the
/// executor's device, and the partition on the host.
class SuperpixelMethod : public PerImageMethod {
 public:
  explicit SuperpixelMethod(MethodContext context) : executor_(context.executor) {}

 protected:
  using Partitioner = std::function<Partition(Description)>;
  void segment_by(const Partitioner& partition, int superpixels, const MethodImage& image,
                  const Options& options, const LabelTarget& target);

 private:
  Executor& executor_;
  PixelReader reader_{executor_};
  slic::Superpixels superpixels_{executor_};
  GaborBank gabor_{executor_};
  Describer describer_{executor_};
  Renumberer renumberer_{executor_};
  Buffer<i32> parts_{executor_.space()};
};

template <class Own>
ParameterInfo superpixels_field() {
  return field(&Own::segments, "segments", "About how many superpixels to start from", 1, 20000);
}

template <class Own>
ParameterInfo seed_field() {
  return field(&Own::seed, "seed", "Sets the random choices; one seed always gives the same labels",
               0, kNone);
}

}  // namespace felzen::features
