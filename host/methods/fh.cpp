#include "cuda/methods/method.hpp"

namespace felzen {
namespace {

class Fh final : public Method {
 public:
  explicit Fh(MethodContext context) : engine_(context.fh) {}
  void run(const ImageJob& job, const Options& options) override { engine_.run(job, options); }

 private:
  Engine& engine_;
};

}  // namespace

MethodEntry fh_method() {  // NOLINT(misc-use-internal-linkage): the registry declares it.
  return {{.name = "fh",
           .summary = "Felzenszwalb-Huttenlocher on the pixel grid",
           .parameters = {},
           .scale = "k",
           .scale_sweep = {100, 200, 300, 450, 600, 800, 1100, 1500, 2200, 3200}},
          make_instance<Fh>};
}

}  // namespace felzen
