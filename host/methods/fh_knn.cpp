#include <felzen/limits.hpp>

#include "cuda/fh/size_pass.hpp"
#include "cuda/methods/knn/neighbours.hpp"
#include "cuda/primitives/components.hpp"
#include "host/methods/fields.hpp"
#include "host/methods/per_image.hpp"
#include "host/methods/registry.hpp"

namespace felzen {
namespace {

constexpr i64 kMostPixels = kMaxEdges / knn::kNeighbours;

class FhKnnMethod final : public PerScaleMethod {
 public:
  explicit FhKnnMethod(MethodContext context)
      : executor_(context.executor), engine_(context.fh), size_pass_(context) {}

 private:
  void prepare(const MethodImage& image, const Options& options) override {
    if (image.shape.pixels() > kMostPixels)
      throw InvalidInput("the method fh-knn takes at most " + to_text(kMostPixels) + " pixels");
    planes_ = reader_.colours(image, options);
    edges_ = graph_.build(planes_, float(std::get<FhKnn>(options.method).spatial_scale));
  }

  void segment(const MethodImage& image, const Options& options, float k,
               const LabelTarget& target) override {
    const u32 pixels = planes_.pixels();
    const LabelTarget from_zero{target.labels, target.count};
    engine_.run(
        {.nodes = pixels, .labels = target.labels, .count = target.count, .keyed_edges = edges_},
        {.k = k, .min_size = options.min_size});
    if (image.shape.may_be_masked()) knn::hide_masked(executor_, planes_, target.labels);
    if (std::get<FhKnn>(options.method).split_connected)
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
  std::span<Edge> edges_;
};

}  // namespace

MethodEntry entry_of(FhKnn defaults) {
  return {{.defaults = defaults,
           .summary = "FH on each pixel's 10 nearest neighbours in position and colour",
           .parameters = {field(&FhKnn::spatial_scale, "spatial_scale",
                                "The colour levels that one pixel's width counts as. Lower joins "
                                "like colours across wider gaps, and takes longer",
                                0.1, 1000),
                          field(&FhKnn::split_connected, "split_connected",
                                "Give each connected piece of a segment its own label")},
           .fh_parameters = {"k", "min_size", "connectivity"},
           .scale = "k",
           .scale_sweep = {60, 100, 150, 200, 250, 300, 375, 450, 600, 900},
           .relative_cost = 5,
           .most_bytes_per_pixel = 270},
          make_instance<FhKnnMethod>};
}

}  // namespace felzen
