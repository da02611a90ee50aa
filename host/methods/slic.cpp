#include <felzen/limits.hpp>

#include "cuda/methods/slic/superpixels.hpp"
#include "host/methods/fields.hpp"
#include "host/methods/per_image.hpp"
#include "host/methods/registry.hpp"

namespace felzen {
namespace {

class SlicMethod final : public PerImageMethod {
 public:
  explicit SlicMethod(MethodContext context)
      : reader_(context.executor), superpixels_(context.executor) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const Slic& own = std::get<Slic>(options.method);
    superpixels_.run(own.colour_space == Slic::ColourSpace::lab
                         ? reader_.lab(image, options)
                         : superpixels_.unconverted(reader_.rgb(image, options)),
                     image.shape.may_be_masked(),
                     {.segments = double(own.segments),
                      .compactness = float(own.compactness),
                      .iterations = own.iterations,
                      .connected = own.connected,
                      .min_size_factor = own.min_size_factor,
                      .join_surplus = true},
                     target);
  }

  PixelReader reader_;
  slic::Superpixels superpixels_;
};

}  // namespace

MethodEntry entry_of(Slic defaults) {
  return {
      {.defaults = defaults,
       .summary = "SLIC superpixels: compact, connected and of similar size",
       .parameters =
           {field(&Slic::segments, "segments", "About how many superpixels to make", 1, kMaxPixels),
            field(&Slic::compactness, "compactness",
                  "The Lab distance that counts as much as one superpixel's width. Higher gives "
                  "squarer shapes, lower follows colour more closely",
                  0, 1e6),
            field(&Slic::iterations, "iterations", "Rounds of k-means", 1, 1000),
            field(&Slic::colour_space, "colour_space",
                  "Whether colours are compared in Lab, or in RGB's 0..255 units", {"lab", "rgb"}),
            field(&Slic::connected, "connected",
                  "When off, each cluster has one label, however many pieces it has"),
            depending_on("connected",
                         field(&Slic::min_size_factor, "min_size_factor",
                               "Pieces below this share of the mean size join a neighbour; auto is "
                               "a quarter, but spares each cluster's largest",
                               0, 1000))},
       .scale = "segments",
       .scale_sweep = {1600, 800, 400, 200, 100, 50, 25, 12, 8, 4},
       .most_bytes_per_pixel = 80},
      make_instance<SlicMethod>};
}

}  // namespace felzen
