#include "host/graph/ncut/spectral_cut.hpp"
#include "host/graph/ncut/spectrum.hpp"
#include "host/methods/superpixel_method.hpp"

namespace felzen {
namespace {

constexpr double kSoftness = 0.05;

class Ncut final : public features::SuperpixelMethod {
 public:
  explicit Ncut(MethodContext context) : SuperpixelMethod(context) { ncut::require_eigensolver(); }

 private:
  features::Partition partition(Description regions, const Options& options,
                                features::KeyedRandom random) override {
    return ncut::spectral_cut(features::similarities(regions, kSoftness),
                              u32(options.parameter("clusters").number), random);
  }
};

}  // namespace

MethodEntry ncut_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  return {{.name = "ncut",
           .summary = "Normalized cut of superpixels, by colour, brightness and texture",
           .parameters = features::with_superpixel_parameters(
               {{"clusters", "How many parts to cut the image into", 8, 1, 256, true}}),
           .scale = "clusters",
           .scale_sweep = {32, 24, 16, 12, 8, 6, 5, 4, 3, 2},
           .relative_cost = 2.5},
          make_instance<Ncut>};
}

}  // namespace felzen
