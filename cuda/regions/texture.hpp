#pragma once

#include "cuda/image/pixel_reader.hpp"

namespace felzen::features {

/// Angle j is j * 30 degrees from the x axis towards the y axis, across the stripes.
inline constexpr int kAngles = 6;
inline constexpr int kFlatBin = kAngles;
inline constexpr int kTextureBins = kAngles + 1;
/// In units of L. Below it a pixel is flat, or rounding would pick its angle.
inline constexpr float kLeastResponse = 0.5f;

/// Each pixel's strongest response, as the bits of its square, with its bin in place of the lowest
/// bits.
struct TextureMap {
  static constexpr u32 kBinBits = 7;
  u32* strongest;
  int pitch;

  FELZEN_HD int bin(int x, int y) const {
    return int(strongest[std::size_t(y) * pitch + x] & kBinBits);
  }
  /// How often the squared response doubles that of `kLeastResponse`.
  FELZEN_HD int doublings(int x, int y) const {
    const u32 least = bit_cast<u32>(kLeastResponse * kLeastResponse);
    return int((strongest[std::size_t(y) * pitch + x] - least) >> 23);
  }
};

/// Complex Gabor filters on L, at 3 wavelengths and 6 angles.
class GaborBank {
 public:
  explicit GaborBank(Executor& executor);

  /// The result is in the executor's memory until the next call. Does not wait.
  TextureMap run(const PixelMap<Lab>& image, bool may_be_masked);

 private:
  Executor& executor_;
  Buffer<float> taps_;
  Buffer<float> lightness_;
  Buffer<float> along_x_;
  Buffer<u32> strongest_;
  bool taps_sent_ = false;
};

}  // namespace felzen::features
