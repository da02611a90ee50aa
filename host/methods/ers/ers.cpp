#include <felzen/limits.hpp>

#include "cuda/methods/ers/prefilter.hpp"
#include "host/methods/ers/superpixels.hpp"
#include "host/methods/fields.hpp"
#include "host/methods/per_image.hpp"
#include "host/methods/registry.hpp"

namespace felzen {
namespace {

class ErsMethod final : public PerImageMethod {
 public:
  explicit ErsMethod(MethodContext context)
      : reader_(context.executor), prefilter_(context.executor), superpixels_(context.executor) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const Ers& own = std::get<Ers>(options.method);
    superpixels_.run(prefilter_.run(reader_.rgb(image, options), own.prefilter),
                     {.segments = u32(own.segments),
                      .balance = own.balance,
                      .colour_sigma = own.colour_sigma,
                      .symmetry = own.symmetry,
                      .connectivity = options.connectivity},
                     target);
  }

  PixelReader reader_;
  ers::Prefilter prefilter_;
  ers::Superpixels superpixels_;
};

}  // namespace

MethodEntry entry_of(Ers defaults) {
  return {
      {.defaults = defaults,
       .summary = "Entropy-rate superpixels: an exact number, which follow edges closely",
       .parameters =
           {field(&Ers::segments, "segments", "How many superpixels to make", 1, kMaxPixels),
            field(&Ers::balance, "balance", "Higher gives more equal sizes", 0, 1000),
            field(&Ers::colour_sigma, "colour_sigma",
                  "The difference, in 0..255 units, up to which neighbours are alike", 0.01, 1000),
            field(&Ers::symmetry, "symmetry", "The weight of local mirror symmetry; 0.5 is usual",
                  0, 1000),
            field(&Ers::prefilter, "prefilter", "Levels of a Gaussian pyramid to smooth by first",
                  0, ers::Prefilter::kMostLevels)},
       .fh_parameters = {"connectivity"},
       .scale = "segments",
       .scale_sweep = {800, 400, 200, 100, 50, 25, 12, 8, 6, 4},
       .relative_cost = 10,
       .most_bytes_per_pixel = 150},
      make_instance<ErsMethod>};
}

}  // namespace felzen
