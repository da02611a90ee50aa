#include "host/graph/ants/flat.hpp"
#include "host/graph/ants/multilevel.hpp"
#include "host/methods/superpixel_method.hpp"

namespace felzen {
namespace {

constexpr int kStepsPerLevel = 32;
constexpr double kFlatSoftness = 0.13;

features::Partition partition(Description regions, const Ants& own) {
  const features::KeyedRandom random(own.seed);
  if (own.mode == Ants::Mode::multilevel) {
    const MergeTree tree = ants::merge_by_levels(
        std::move(regions), {own.tau, own.ants ? kStepsPerLevel : 0, own.choice}, random);
    return {tree.cut(), tree.regions()};
  }
  if (!own.ants) throw InvalidInput("the mode flat has only the ants to go by, so ants must be on");
  return ants::flat_partition(features::similarities(regions, kFlatSoftness), own.choice, random);
}

class AntsMethod final : public features::SuperpixelMethod {
 public:
  using SuperpixelMethod::SuperpixelMethod;

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const Ants& own = std::get<Ants>(options.method);
    segment_by([&](Description regions) { return partition(std::move(regions), own); },
               own.segments, image, options, target);
  }
};

}  // namespace

MethodEntry entry_of(Ants defaults) {
  return {
      {.defaults = defaults,
       .summary = "Ant-colony partition of superpixels, by colour, brightness and texture",
       .parameters =
           {depending_on("mode", field(&Ants::tau, "tau",
                                       "Regions at least this unlike stay apart, in the mode "
                                       "multilevel. Higher gives fewer, larger segments",
                                       0, 10)),
            field(&Ants::mode, "mode",
                  "Merge pairs of regions level by level, or take what the ants' trails connect",
                  {"multilevel", "flat"}),
            field(&Ants::ants, "ants", "Without ants, the most alike neighbours merge"),
            depending_on("ants", field(&Ants::choice, "choice",
                                       "Whether an ant draws its next link or takes the likeliest",
                                       {"sample", "likeliest"})),
            features::superpixels_field<Ants>(),
            depending_on("ants", features::seed_field<Ants>())},
       .scale = "tau",
       .scale_sweep = {0.14, 0.2, 0.25, 0.3, 0.33, 0.36, 0.4, 0.44, 0.5, 0.6},
       .relative_cost = 3,
       .most_bytes_per_pixel = 110},
      make_instance<AntsMethod>};
}

}  // namespace felzen
