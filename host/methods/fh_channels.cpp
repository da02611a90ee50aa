#include <algorithm>

#include <felzen/limits.hpp>

#include "cuda/fh/size_pass.hpp"
#include "cuda/methods/channels/split.hpp"
#include "cuda/primitives/components.hpp"
#include "host/methods/per_image.hpp"
#include "host/methods/registry.hpp"

namespace felzen {
namespace {

constexpr int kChannelsAtOnce = 3;

class FhChannelsMethod final : public PerScaleMethod {
 public:
  explicit FhChannelsMethod(MethodContext context)
      : executor_(context.executor), engine_(context.fh), size_pass_(context) {}

 private:
  void prepare(const MethodImage& image, const Options& options) override {
    planes_ = reader_.planes(image, options);
  }

  void segment(const MethodImage& image, const Options& options, float k,
               const LabelTarget& target) override {
    const Source& shape = image.shape;
    const int at_once = int(std::min<i64>(kChannelsAtOnce, kMaxPixels / shape.pixels()));
    const LabelMap joint{target.labels, shape.width, shape.height};
    for (int first = 0; first < shape.colours; first += at_once) {
      const int channels = std::min(at_once, shape.colours - first);
      i32* labels[kChannelsAtOnce];
      i32* const room = labels_.reserve(std::size_t{shape.pixels()} * channels);
      for (int i = 0; i < channels; ++i)
        labels[i] = first + i == 0 ? target.labels : room + std::size_t{shape.pixels()} * i;
      segment_channels(image, first, {labels, std::size_t(channels)}, options, k);
      if (shape.colours == 1) executor_.copy(target.count, counts_.data(), 1);
      const Executor::Stage stage(executor_, "intersection");
      for (int i = first == 0; i < channels; ++i)
        components_.intersect(joint, labels[i], options.connectivity,
                              {target.labels, target.count});
    }
    size_pass_.run(planes_, options, target);
  }

  void segment_channels(const MethodImage& image, int first, std::span<i32* const> labels,
                        const Options& options, float k) {
    Source shapes[kChannelsAtOnce];
    Source* const calibrated = calibrated_.reserve(kChannelsAtOnce);
    channels::split(executor_, image, first, {shapes, labels.size()}, calibrated);
    engine_.run(
        {{shapes, labels.size()}, calibrated, {&k, 1}, labels, counts_.reserve(kChannelsAtOnce)},
        {.sigma = options.sigma,
         .min_size = 0,
         .connectivity = options.connectivity,
         .convention = options.convention});
  }

  Executor& executor_;
  Engine& engine_;
  GridSizePass size_pass_;
  PixelReader reader_{executor_};
  ComponentFinder components_{executor_};
  Buffer<Source> calibrated_{executor_.space()};
  Buffer<i32> labels_{executor_.space()};
  Buffer<i32> counts_{executor_.space()};
  Planes planes_{};
};

}  // namespace

MethodEntry entry_of(FhChannels defaults) {
  return {{.defaults = defaults,
           .summary = "FH on each channel alone, intersected",
           .fh_parameters = {"k", "min_size", "connectivity"},
           .scale = "k",
           .scale_sweep = {100, 200, 300, 450, 600, 800, 1100, 1500, 2200, 3200},
           .relative_cost = 3.5,
           .most_bytes_per_pixel = 160},
          make_instance<FhChannelsMethod>};
}

}  // namespace felzen
