#include "host/methods/registry.hpp"

namespace felzen {
namespace {

class FhMethod final : public Method {
 public:
  explicit FhMethod(MethodContext context) : engine_(context.fh) {}
  void run(const ImageJob& job, const Options& options) override { engine_.run(job, options); }

 private:
  Engine& engine_;
};

}  // namespace

MethodEntry entry_of(Fh defaults) {
  return {{.defaults = defaults,
           .summary = "Felzenszwalb-Huttenlocher on the pixel grid",
           .fh_parameters = {"k", "min_size", "connectivity"},
           .scale = "k",
           .scale_sweep = {100, 200, 300, 450, 600, 800, 1100, 1500, 2200, 3200},
           .most_bytes_per_pixel = 100},
          make_instance<FhMethod>};
}

}  // namespace felzen
