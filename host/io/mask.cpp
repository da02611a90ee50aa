#include "host/io/mask.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/io/bytes.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

// Nodata is decimal text, and writers often cut the greatest float to a few digits.
bool is_float_nodata(float sample, double nodata) {
  constexpr double kGreatest = std::numeric_limits<float>::max();
  if (std::abs(sample) == kGreatest && std::abs(nodata / sample - 1) < 2e-6) return true;
  return sample == static_cast<float>(nodata);
}

}  // namespace

void mask_out(Image& image, std::size_t pixel) {
  if (!image.mask) {
    image.mask = allocate(image.view.pixels());
    std::fill_n(image.mask.get(), image.view.pixels(), 255);
    image.view.mask = {image.mask.get()};
  }
  image.mask[pixel] = 0;
}

void mask_nodata(Image& image, std::span<const std::optional<double>> nodata) {
  const bool is_float = image.view.type == SampleType::f32;
  for (int band = 0; band < std::ssize(nodata); ++band) {
    if (!nodata[band]) continue;
    const double absent = nodata[band].value_or(0);
    for_each_pixel(image.view, [&](std::size_t pixel, auto sample) {
      const auto value = static_cast<double>(sample(band));
      const bool equal = is_float ? is_float_nodata(value, absent) : value == absent;
      if (std::isnan(absent) ? std::isnan(value) : equal) mask_out(image, pixel);
    });
  }
}

void mask_with(Image& image, const Image& stencil) {
  const ImageView& view = stencil.view;
  check_same_size(view, image.view, "the mask is");
  const int colours = view.colour_channels();
  for_each_pixel(view, [&](std::size_t pixel, auto sample) {
    bool lit = false;
    for (int c = 0; c < colours; ++c) lit |= std::abs(static_cast<double>(sample(c))) > 0;
    const bool transparent = view.alpha && sample(colours) == 0;
    if (!lit || transparent || (stencil.mask && !stencil.mask[pixel])) mask_out(image, pixel);
  });
}

}  // namespace felzen::io
