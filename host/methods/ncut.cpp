#include "host/graph/ncut/spectral_cut.hpp"
#include "host/graph/ncut/spectrum.hpp"
#include "host/methods/superpixel_method.hpp"

namespace felzen {
namespace {

constexpr double kSoftness = 0.05;

class NcutMethod final : public features::SuperpixelMethod {
 public:
  using SuperpixelMethod::SuperpixelMethod;

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const Ncut& own = std::get<Ncut>(options.method);
    const auto cut = [&](const Description& regions) {
      return ncut::spectral_cut(features::similarities(regions, kSoftness), own.clusters,
                                features::KeyedRandom(own.seed));
    };
    segment_by(cut, own.segments, image, options, target);
  }
};

}  // namespace

MethodEntry entry_of(Ncut defaults) {
  return {{.defaults = defaults,
           .summary = "Normalized cut of superpixels, by colour, brightness and texture",
           .parameters = {field(&Ncut::clusters, "clusters", "How many parts to cut the image into",
                                1, 256),
                          features::superpixels_field<Ncut>(), features::seed_field<Ncut>()},
           .scale = "clusters",
           .scale_sweep = {32, 24, 16, 12, 8, 6, 5, 4, 3, 2},
           .relative_cost = 2.5,
           .most_bytes_per_pixel = 110},
          make_instance<NcutMethod>,
          ncut::lack_of_eigensolver()};
}

}  // namespace felzen
