#include <felzen/bands.hpp>

#include <felzen/reference.hpp>

#include "cuda/image/pixel_reader.hpp"
#include "host/api/value_range.hpp"

namespace felzen {

BandLevels::BandLevels(const ImageView& image, std::span<const ValueRange> ranges, int threads) {
  validate(image);
  const int bands = image.colour_channels();
  if (ranges.size() != 1 && std::ssize(ranges) != bands)
    throw InvalidInput("there are " + to_text(ranges.size()) + " ranges for " + to_text(bands) +
                       " bands");
  Executor executor({Device::cpu(), threads});
  ImageStaging staging(executor);
  Survey survey(executor);
  PixelReader reader(executor);
  const Source whole = staging.stage(image);
  for (int y = 0; whole.may_be_masked() && y < image.height; ++y)
    for (int x = 0; x < image.width; ++x) mask_.push_back(!reference::is_masked(image, x, y));
  shape_ = {.width = image.width,
            .height = image.height,
            .channels = bands,
            .type = SampleType::f32,
            .strides = Strides{std::ptrdiff_t{4} * image.width, 4, 4 * image.pixels()},
            .range = ValueRange::between(0, 255),
            .markers = image.markers};
  planes_.reserve(image.pixels() * bands);
  for (int c = 0; c < bands; ++c) {
    const ImageView band{.data = whole.data + whole.stored_channel(c) * whole.strides.channel,
                         .width = image.width,
                         .height = image.height,
                         .channels = 1,
                         .type = image.type,
                         .strides = whole.strides,
                         .range = ranges[c % ranges.size()],
                         .mask = view().mask};
    const std::vector<Source>& sources =
        with_presumed_ranges(staging.stage(std::span(&band, 1)), {&band, 1});
    const MethodImage staged{sources[0], survey.images(sources)};
    checked_range(band, survey[0]);
    planes_.append_range(std::span(reader.planes(staged, {.sigma = 0}).levels, image.pixels()));
  }
}

ImageView BandLevels::view() const {
  ImageView view = shape_;
  view.data = planes_.data();
  view.mask.data = mask_.empty() ? nullptr : mask_.data();
  return view;
}

}  // namespace felzen
