#include <felzen/limits.hpp>

#include "cuda/methods/ers/prefilter.hpp"
#include "cuda/methods/per_image.hpp"
#include "host/methods/ers/superpixels.hpp"

namespace felzen {
namespace {

class Ers final : public PerImageMethod {
 public:
  explicit Ers(MethodContext context)
      : reader_(context.executor), prefilter_(context.executor), superpixels_(context.executor) {}

 private:
  void segment(const MethodImage& image, const Options& options,
               const LabelTarget& target) override {
    const auto number = [&](std::string_view name) { return options.parameter(name).number; };
    superpixels_.run(prefilter_.run(reader_.rgb(image, options), int(number("prefilter"))),
                     {.segments = u32(number("segments")),
                      .balance = number("balance"),
                      .colour_sigma = number("colour_sigma"),
                      .symmetry = number("symmetry"),
                      .connectivity = options.connectivity},
                     target);
  }

  PixelReader reader_;
  ers::Prefilter prefilter_;
  ers::Superpixels superpixels_;
};

}  // namespace

MethodEntry ers_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  const ers::Settings defaults;
  return {{.name = "ers",
           .summary = "Entropy-rate superpixels: an exact number, which follow edges closely",
           .parameters = {{"segments", "How many superpixels to make", double(defaults.segments), 1,
                           kMaxPixels, true},
                          {"balance", "Higher gives more equal sizes", defaults.balance, 0, 1000},
                          {"colour_sigma",
                           "The difference, in 0..255 units, up to which neighbours are alike",
                           defaults.colour_sigma, 0.01, 1000},
                          {"symmetry", "The weight of local mirror symmetry; 0.5 is usual",
                           defaults.symmetry, 0, 1000},
                          {"prefilter", "Levels of a Gaussian pyramid to smooth by first", 0, 0,
                           ers::Prefilter::kMostLevels, true}},
           .scale = "segments",
           .scale_sweep = {800, 400, 200, 100, 50, 25, 12, 8, 6, 4},
           .relative_cost = 10},
          make_instance<Ers>};
}

}  // namespace felzen
