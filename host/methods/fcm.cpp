#include "cuda/methods/fcm/centres.hpp"
#include "cuda/methods/fcm/level_filter.hpp"
#include "cuda/methods/per_image.hpp"
#include "cuda/primitives/components.hpp"

namespace felzen {
namespace {

template <bool kNonLocal>
class Fcm final : public PerImageMethod {
 public:
  explicit Fcm(MethodContext context)
      : executor_(context.executor),
        reader_(executor_),
        filter_(executor_),
        renumberer_(executor_),
        components_(executor_),
        classes_(executor_.space()) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const LabelMap levels = filtered(reader_.rgb(image, options), options);
    const Executor::Stage stage(executor_, "clusters");
    const std::vector<double> centres =
        fcm::find_centres(filter_.histogram(levels), int(options.parameter("clusters").number),
                          options.parameter("fuzziness").number);
    renumberer_.look_up(levels, executor_.send(classes_, fcm::classes_of_levels(centres)),
                        target.labels);
    if (options.parameter("label_by").word == "class")
      renumberer_.number(target.labels, levels.pixels(), fcm::kLevels, target);
    else
      components_.find({target.labels, levels.width, levels.height}, 4, target);
  }

  LabelMap filtered(const PixelMap<Rgb>& pixels, const Options& options) {
    const Executor::Stage stage(executor_, "filter");
    return kNonLocal ? filter_.non_local(pixels)
                     : filter_.local(pixels, float(options.parameter("grey_spread").number));
  }

  Executor& executor_;
  PixelReader reader_;
  fcm::LevelFilter filter_;
  Renumberer renumberer_;
  ComponentFinder components_;
  Buffer<i32> classes_;
};

MethodInfo described(std::string name, std::string summary) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .parameters = {{"clusters", "Classes of grey level", 4, 1, fcm::kLevels, true},
                         {"fuzziness", "The exponent m. Higher lets far levels pull a centre more",
                          2, 1.01, 10},
                         one_of("label_by",
                                "A label for each connected region of a class, or for each class",
                                {"region", "class"})},
          .scale = "clusters",
          .scale_sweep = {8, 6, 5, 4, 3, 2}};
}

}  // namespace

MethodEntry fcm_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  MethodInfo info = described("fcm", "Fast generalised fuzzy c-means (FGFCM) on grey levels");
  info.parameters.push_back(
      {"grey_spread", "lambda_g. Higher smooths more across differences in grey", 6, 0.1, 1000});
  return {std::move(info), make_instance<Fcm<false>>};
}

MethodEntry nlfcm_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  MethodInfo info =
      described("nlfcm", "Fuzzy c-means after a non-local filter, which keeps fine structure");
  info.relative_cost = 3;
  return {std::move(info), make_instance<Fcm<true>>};
}

}  // namespace felzen
