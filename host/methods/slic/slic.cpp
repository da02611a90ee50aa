#include <felzen/limits.hpp>

#include "host/methods/slic/superpixels.hpp"

namespace felzen {
namespace {

class Slic final : public PerImageMethod {
 public:
  explicit Slic(MethodContext context)
      : reader_(context.executor), superpixels_(context.executor) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    superpixels_.run(
        reader_.lab(image, options), image.shape.may_be_masked(),
        {options.parameter("segments").number, float(options.parameter("compactness").number),
         int(options.parameter("iterations").number)},
        target);
  }

  PixelReader reader_;
  slic::Superpixels superpixels_;
};

}  // namespace

MethodEntry slic_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  const slic::Settings defaults;
  return {{.name = "slic",
           .summary = "SLIC superpixels: compact, connected and of similar size",
           .parameters = {{"segments", "About how many superpixels to make", defaults.segments, 1,
                           kMaxPixels, true},
                          {"compactness",
                           "The Lab distance that counts as much as one superpixel's width. Higher "
                           "gives squarer shapes, lower follows colour more closely",
                           defaults.compactness, 0, 1e6},
                          {"iterations", "Rounds of k-means", defaults.iterations, 1, 1000, true}},
           .scale = "segments",
           .scale_sweep = {1600, 800, 400, 200, 100, 50, 25, 12, 8, 4}},
          make_instance<Slic>};
}

}  // namespace felzen
