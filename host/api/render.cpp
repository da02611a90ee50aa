#include <felzen/render.hpp>

#include <string>

#include "cuda/image/staging.hpp"
#include "cuda/regions/painter.hpp"
#include "host/api/value_range.hpp"

namespace felzen {

Style parse_style(std::string_view name) {
  if (name == "boundaries") return Style::boundaries;
  if (name == "mean") return Style::mean;
  if (name == "random") return Style::random;
  if (name == "overlay") return Style::overlay;
  throw InvalidInput("style must be boundaries, mean, random or overlay, not '" +
                     std::string(name) + "'");
}

class Renderer::Impl {
 public:
  explicit Impl(const Placement& placement) : executor(placement) {}

  Executor executor;
  ImageStaging images{executor};
  ArrayStaging<i32> labels{executor};
  ArrayStaging<u8> picture{executor};
  Survey survey{executor};
  Painter painter{executor};
};

Renderer::Renderer(const Placement& placement) : impl_(std::make_unique<Impl>(placement)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::render(const ImageView& image, const ConstLabelView& labels, Style style,
                      const PictureView& picture, Stream stream) {
  validate(image, labels);
  Impl& self = *impl_;
  const Executor::Call call(self.executor, stream);
  const Executor::Stage stage(self.executor, "render");
  const std::span<const ImageView> images(&image, 1);
  const std::vector<Source>& sources = with_presumed_ranges(self.images.stage(images), images);
  const std::size_t bytes = 3 * image.pixels();
  self.painter.paint(sources[0], self.survey.images(sources),
                     self.labels.input(labels.data, labels.pixels(), labels.memory, "labels"),
                     style, self.picture.output(picture.data, bytes, picture.memory, "picture"));
  self.picture.deliver(picture.data, bytes, picture.memory);
  self.executor.wait();
  if (style != Style::random) checked_range(image, self.survey[0]);
}

}  // namespace felzen
