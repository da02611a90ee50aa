#include <felzen/limits.hpp>

#include "cuda/fh/size_pass.hpp"
#include "cuda/methods/knn/neighbours.hpp"
#include "cuda/methods/per_image.hpp"
#include "cuda/primitives/components.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

constexpr i64 kMostPixels = kMaxEdges / knn::kNeighbours;

struct HideMasked {
  const float* levels;
  i32* labels;

  FELZEN_HD void operator()(std::size_t i) const {
    if (is_masked(levels[i])) labels[i] = kMaskedLabel;
  }
};

class FhKnn final : public PerScaleMethod {
 public:
  explicit FhKnn(MethodContext context)
      : executor_(context.executor), engine_(context.fh), size_pass_(context) {}

 private:
  void prepare(const MethodImage& image, const Options& options) override {
    require_grey_or_rgb(image, options);
    if (image.shape.pixels() > kMostPixels)
      throw InvalidInput("the method fh-knn takes at most " + to_text(kMostPixels) + " pixels");
    planes_ = reader_.planes(image, options);
    edges_ = graph_.edges(graph_.search(planes_, float(options.parameter("spatial_scale").number)));
  }

  void segment(const MethodImage& image, const Options& options, float k,
               const LabelTarget& target) override {
    const u32 pixels = planes_.pixels();
    const LabelTarget from_zero{target.labels, target.count};
    engine_.run({pixels, edges_, target.labels, target.count},
                {.k = k, .min_size = options.min_size});
    if (image.shape.may_be_masked())
      for_each(executor_, pixels, HideMasked{planes_.levels, target.labels});
    if (options.parameter("split_connected").word == "on")
      components_.find({target.labels, planes_.width, planes_.height}, options.connectivity,
                       from_zero);
    else if (image.shape.may_be_masked())
      renumberer_.number(target.labels, pixels, pixels, from_zero);
    size_pass_.run(planes_, options, target);
  }

  Executor& executor_;
  Engine& engine_;
  GridSizePass size_pass_;
  PixelReader reader_{executor_};
  knn::NeighbourGraph graph_{executor_};
  ComponentFinder components_{executor_};
  Renumberer renumberer_{executor_};
  Planes planes_{};
  std::span<const WeightedEdge> edges_;
};

}  // namespace

MethodEntry fh_knn_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  return {{.name = "fh-knn",
           .summary = "FH on each pixel's 10 nearest neighbours in position and colour",
           .parameters = {{"spatial_scale",
                           "The colour levels that one pixel's width counts as. Lower joins "
                           "like colours across wider gaps, and takes longer",
                           1, 0.1, 1000},
                          one_of("split_connected",
                                 "Give each connected piece of a segment its own label",
                                 {"off", "on"})},
           .scale = "k",
           .scale_sweep = {60, 100, 150, 200, 250, 300, 375, 450, 600, 900},
           .relative_cost = 5},
          make_instance<FhKnn>};
}

}  // namespace felzen
