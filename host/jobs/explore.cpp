#include "host/jobs/explore.hpp"

#include <thread>

#include "host/jobs/outputs/writer.hpp"
#include "host/jobs/window.hpp"

namespace felzen::jobs {

Options explore(const io::Image& file, Options options, const Outputs& outputs,
                const Placement& placement) {
  const ImageView image = file.to_segment();
  const std::unique_ptr<media::Window> window = open_window(options);
  Segmenter segmenter(options, placement);
  OutputWriter writer(placement);
  const Buffer<std::int32_t> storage(image.pixels());
  const LabelView labels{storage.data(), image.width, image.height};
  std::optional<media::Sliders> shown;
  while (const std::optional<media::Sliders> sliders = window->poll()) {
    if (std::exchange(shown, sliders) == sliders) {
      std::this_thread::sleep_for(std::chrono::milliseconds(15));
      continue;
    }
    options.k = sliders->k;
    options.sigma = sliders->sigma;
    segmenter.set_options(options);
    segmenter.segment(image, labels);
    window->show(writer.draw(outputs, file, labels), image.width, image.height);
  }
  return options;
}

}  // namespace felzen::jobs
