#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <felzen/image.hpp>

namespace felzen::bench {

/// Packed 8-bit RGB.
struct Photo {
  std::string name;
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;

  static Photo of(const std::string& name, const ImageView& host_image);
  ImageView view() const { return {rgb.data(), width, height}; }
  /// Shrinks by a whole factor while that still covers the size, then crops or mirrors. Stretching
  /// would make a smoother picture than any camera does.
  Photo fitted(int new_width, int new_height) const;
};

struct Size {
  int width;
  int height;
};

}  // namespace felzen::bench
