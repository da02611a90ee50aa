#include "bench/photo.hpp"

#include <algorithm>

#include <felzen/render.hpp>

#include "cuda/core/blur.hpp"

namespace felzen::bench {

// A single segment has no outline, so drawing it gives any image as 8-bit RGB.
Photo Photo::of(const std::string& name, const ImageView& host_image) {
  Photo photo{name, host_image.width, host_image.height, std::vector<u8>(3 * host_image.pixels())};
  std::vector<i32> labels(host_image.pixels());
  Renderer({Device::cpu()})
      .render(host_image, {labels.data(), photo.width, photo.height}, Style::boundaries,
              {photo.rgb.data()});
  return photo;
}

Photo Photo::fitted(int new_width, int new_height) const {
  const int factor = std::max(1, std::min(width / new_width, height / new_height));
  const Blur mirror{nullptr, 0, Border::mirror_with};
  Photo result{name, new_width, new_height, {}};
  for (int y = 0; y < new_height; ++y) {
    for (int i = 0; i < 3 * new_width; ++i) {
      const std::size_t top = std::size_t(mirror.inside(y, height / factor)) * factor;
      const std::size_t left = std::size_t(mirror.inside(i / 3, width / factor)) * factor;
      int sum = factor * factor / 2;
      for (int j = 0; j < factor * factor; ++j)
        sum += rgb[3 * ((top + j / factor) * width + left + j % factor) + i % 3];
      result.rgb.push_back(u8(sum / (factor * factor)));
    }
  }
  return result;
}

}  // namespace felzen::bench
