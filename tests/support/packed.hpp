#pragma once

#include "cuda/image/pixel_reader.hpp"
#include "tests/support/device.hpp"
#include "tests/support/inputs.hpp"

namespace felzen::test {

/// Grey levels, negative where masked, as the methods' stages read them.
class PackedImage {
  static std::vector<Rgb> packed(const Labels& greys) {
    std::vector<Rgb> pixels;
    for (const int grey : greys) pixels.push_back({grey < 0 ? Rgb::kMasked : grey * 0x010101u});
    return pixels;
  }

  DeviceArray<Rgb> pixels_;

 public:
  PackedImage(Executor& executor, const Labels& greys, int width)
      : pixels_(executor, packed(greys)), map{pixels_.data(), width, int(greys.size()) / width} {}

  const PixelMap<Rgb> map;
};

}  // namespace felzen::test
