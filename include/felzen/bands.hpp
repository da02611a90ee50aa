// A range for each band of an image.
#pragma once

#include <span>
#include <vector>

#include <felzen/image.hpp>

namespace felzen {

/// An image's colour channels as levels, where 0 and 255 are the ends of each one's own range.
class BandLevels {
 public:
  /// The image is in host memory. `ranges` has one for each colour channel in R, G, B order, or one
  /// for all, which then follows each channel's own samples.
  BandLevels(const ImageView& image, std::span<const ValueRange> ranges, int threads = 0);

  /// Segment or draw this in place of the image. It shares the image's markers.
  ImageView view() const;

 private:
  ImageView shape_;
  std::vector<float> planes_;
  std::vector<std::uint8_t> mask_;
};

}  // namespace felzen
