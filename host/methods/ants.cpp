#include "host/graph/ants/flat.hpp"
#include "host/graph/ants/multilevel.hpp"
#include "host/methods/superpixel_method.hpp"

namespace felzen {
namespace {

constexpr int kStepsPerLevel = 32;
constexpr double kFlatSoftness = 0.13;

class Ants final : public features::SuperpixelMethod {
 public:
  using SuperpixelMethod::SuperpixelMethod;

 private:
  features::Partition partition(Description regions, const Options& options,
                                features::KeyedRandom random) override {
    const bool walk = options.parameter("ants").word == "on";
    const ants::Choice choice = options.parameter("choice").word == "sample"
                                    ? ants::Choice::sample
                                    : ants::Choice::likeliest;
    if (options.parameter("mode").word == "multilevel") {
      const MergeTree tree = ants::merge_by_levels(
          std::move(regions), {options.parameter("tau").number, walk ? kStepsPerLevel : 0, choice},
          random);
      return {tree.cut(), tree.regions()};
    }
    if (!walk) throw InvalidInput("the mode flat has only the ants to go by, so ants must be on");
    return ants::flat_partition(features::similarities(regions, kFlatSoftness), choice, random);
  }
};

}  // namespace

MethodEntry ants_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  return {
      {.name = "ants",
       .summary = "Ant-colony partition of superpixels, by colour, brightness and texture",
       .parameters = features::with_superpixel_parameters(
           {{"tau",
             "Regions at least this unlike stay apart, in the mode multilevel. Higher gives fewer, "
             "larger segments",
             0.4, 0, 10},
            one_of("mode",
                   "Merge pairs of regions level by level, or take what the ants' trails connect",
                   {"multilevel", "flat"}),
            one_of("ants", "Without ants, the most alike neighbours merge", {"on", "off"}),
            one_of("choice", "Whether an ant draws its next link or takes the likeliest",
                   {"sample", "likeliest"})}),
       .scale = "tau",
       .scale_sweep = {0.14, 0.2, 0.25, 0.3, 0.33, 0.36, 0.4, 0.44, 0.5, 0.6},
       .relative_cost = 3},
      make_instance<Ants>};
}

}  // namespace felzen
