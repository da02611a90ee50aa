#include "cuda/methods/fcm/centres.hpp"
#include "cuda/methods/fcm/level_filter.hpp"
#include "cuda/primitives/components.hpp"
#include "host/methods/fields.hpp"
#include "host/methods/per_image.hpp"
#include "host/methods/registry.hpp"

namespace felzen {
namespace {

/// `Own` is `Fcm` or `Nlfcm`.
template <class Own>
class FcmMethod final : public PerImageMethod {
 public:
  explicit FcmMethod(MethodContext context)
      : executor_(context.executor),
        reader_(executor_),
        filter_(executor_),
        renumberer_(executor_),
        components_(executor_),
        classes_(executor_.space()) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const Own& own = std::get<Own>(options.method);
    const LabelMap levels = filtered(reader_.rgb(image, options), own);
    const Executor::Stage stage(executor_, "clusters");
    const std::vector<double> centres =
        fcm::find_centres(filter_.histogram(levels), own.clusters, own.fuzziness);
    renumberer_.look_up(levels, executor_.send(classes_, fcm::classes_of_levels(centres)),
                        target.labels);
    if (own.label_by == LabelBy::whole_class)
      renumberer_.number(target.labels, levels.pixels(), fcm::kLevels, target);
    else
      components_.find({target.labels, levels.width, levels.height}, 4, target);
  }

  LabelMap filtered(const PixelMap<Rgb>& pixels, const Own& own) {
    const Executor::Stage stage(executor_, "filter");
    if constexpr (std::is_same_v<Own, Nlfcm>)
      return filter_.non_local(pixels);
    else
      return filter_.local(pixels, float(own.grey_spread));
  }

  Executor& executor_;
  PixelReader reader_;
  fcm::LevelFilter filter_;
  Renumberer renumberer_;
  ComponentFinder components_;
  Buffer<i32> classes_;
};

template <class Own>
MethodEntry shared_entry(Own defaults, const char* summary) {
  return {
      {.defaults = defaults,
       .summary = summary,
       .parameters = {field(&Own::clusters, "clusters", "Classes of grey level", 1, fcm::kLevels),
                      field(&Own::fuzziness, "fuzziness",
                            "The exponent m. Higher lets far levels pull a centre more", 1.01, 10),
                      field(&Own::label_by, "label_by",
                            "A label for each connected region of a class, or for each class",
                            {"region", "class"})},
       .scale = "clusters",
       .scale_sweep = {8, 6, 5, 4, 3, 2},
       .most_bytes_per_pixel = 70},
      make_instance<FcmMethod<Own>>};
}

}  // namespace

MethodEntry entry_of(Fcm defaults) {
  MethodEntry entry =
      shared_entry(defaults, "Fast generalised fuzzy c-means (FGFCM) on grey levels");
  entry.info.parameters.push_back(
      field(&Fcm::grey_spread, "grey_spread",
            "The filter's lambda_g. Higher smooths more across differences in grey", 0.1, 1000));
  return entry;
}

MethodEntry entry_of(Nlfcm defaults) {
  MethodEntry entry =
      shared_entry(defaults, "Fuzzy c-means after a non-local filter, which keeps fine structure");
  entry.info.relative_cost = 3;
  return entry;
}

}  // namespace felzen
