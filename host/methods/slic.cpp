#include <felzen/limits.hpp>

#include "cuda/methods/per_image.hpp"
#include "cuda/methods/slic/superpixels.hpp"

namespace felzen {
namespace {

class Slic final : public PerImageMethod {
 public:
  explicit Slic(MethodContext context)
      : reader_(context.executor), superpixels_(context.executor) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const Value& factor = options.parameter("min_size_factor");
    superpixels_.run(
        options.parameter("colour_space").word == "lab"
            ? reader_.lab(image, options)
            : superpixels_.unconverted(reader_.rgb(image, options)),
        image.shape.may_be_masked(),
        {.segments = options.parameter("segments").number,
         .compactness = float(options.parameter("compactness").number),
         .iterations = int(options.parameter("iterations").number),
         .connected = options.parameter("connected").word == "on",
         .min_size_factor = factor.word.empty() ? std::optional(factor.number) : std::nullopt,
         .join_surplus = true},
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
                          {"iterations", "Rounds of k-means", defaults.iterations, 1, 1000, true},
                          one_of("colour_space",
                                 "Whether colours are compared in Lab, or in RGB's 0..255 units",
                                 {"lab", "rgb"}),
                          one_of("connected",
                                 "off leaves each cluster one label, however many pieces it has",
                                 {"on", "off"}),
                          {.name = "min_size_factor",
                           .help = "Pieces below this share of the mean size join a neighbour; "
                                   "auto is a quarter, but spares each cluster's largest",
                           .default_value = "auto",
                           .least = 0,
                           .greatest = 1000,
                           .words = {"auto"}}},
           .scale = "segments",
           .scale_sweep = {1600, 800, 400, 200, 100, 50, 25, 12, 8, 4}},
          make_instance<Slic>};
}

}  // namespace felzen
