#include "host/io/read_labels.hpp"

#include <fmt/format.h>

#include <limits>

#include "host/io/decode.hpp"
#include "host/io/file_error.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

LabelImage decode_labels(const FileBytes& file) {
  if (file.text().starts_with(kJpegMagic)) throw Error("is a JPEG, which cannot hold exact labels");
  const bool png = file.text().starts_with(kPngMagic);
  const Image image = decode(file, {.purpose = Purpose::labels});
  const ImageView& view = image.view;
  if (view.colour_channels() != 1) {
    throw Error(fmt::format("has {} channels, but labels have one", view.colour_channels()));
  }
  if (view.type == SampleType::f32 || view.type == SampleType::f64) {
    throw Error("holds floating-point values, but labels are integers");
  }
  LabelImage result{std::vector<std::int32_t>(view.pixels()), view.width, view.height};
  for_each_pixel(view, [&](std::size_t pixel, auto sample) {
    using Limits = std::numeric_limits<std::int32_t>;
    const auto value = static_cast<double>(sample(0));
    const bool masked = (png && value == 65535) || (view.alpha && sample(1) == 0) ||
                        (image.mask && !image.mask[pixel]);
    if (!masked && (value < Limits::min() || value > Limits::max())) {
      throw Error(fmt::format("label {} does not fit a signed 32-bit integer", sample(0)));
    }
    result.labels[pixel] = masked ? kMaskedLabel : static_cast<std::int32_t>(value);
  });
  return result;
}

}  // namespace

LabelImage read_labels(const std::filesystem::path& path) {
  return naming_file(path, [&] { return decode_labels(read_bytes(path)); });
}

}  // namespace felzen::io
