// Blurs one channel on a GPU, a thread per pixel, at any radius.
#pragma once

#include "cuda/core/blur.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {

struct PlaneBlur {
  const Source* source;
  int channel;
  Blur blur;
  float* along_x;  ///< Scratch memory: a level per pixel.
  float* smooth;
};

struct BlurAlongX : PlaneBlur {
  FELZEN_HD void operator()(std::size_t i) const {
    const Source image = *source;
    const int x = int(u32(i) % image.width);
    const int y = int(u32(i) / image.width);
    along_x[i] = blur_at<true>(blur.taps, blur.radius, [&](int offset) {
      return level_at(image, blur.inside(x + offset, image.width), y, channel);
    });
  }
};

struct BlurAlongY : PlaneBlur {
  FELZEN_HD void operator()(std::size_t i) const {
    const int width = source->width;
    const int height = source->height;
    const int x = int(u32(i) % width);
    const int y = int(u32(i) / width);
    smooth[i] = blur_at<true>(blur.taps, blur.radius, [&](int offset) {
      return along_x[std::size_t(blur.inside(y + offset, height)) * width + x];
    });
  }
};

#if FELZEN_CUDA
inline void enqueue_plane_blur(Stream stream, u32 pixels, const PlaneBlur& plane) {
  for_each_on_gpu(stream, pixels, BlurAlongX{plane});
  for_each_on_gpu(stream, pixels, BlurAlongY{plane});
}
#endif

}  // namespace felzen
