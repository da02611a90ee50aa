#pragma once

#include <cstdint>

#include "host/io/image.hpp"

namespace felzen::io {

/// What becomes of a frame's rectangle before the next frame.
enum class Disposal { keep, clear, restore };

struct FramePlacement {
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  bool blend = true;  ///< Whether the canvas shows through the frame's alpha.
  Disposal disposal = Disposal::keep;
};

/// Composes the frames of an animation, all packed, 8- or 16-bit, with alpha and of one layout.
/// FFmpeg 5.1 is no substitute for GIF and APNG: it takes 90 ms and 45 MB to load, which is more
/// than a small image needs in all, and it drops the frames that blend 16-bit samples.
class Canvas {
 public:
  Canvas(std::uint32_t width, std::uint32_t height);

  /// Draws an earlier frame and disposes of it.
  void play(const Image& frame, const FramePlacement& placement);

  /// Draws the wanted frame, and gives what a viewer then shows.
  Image show(const Image& frame, const FramePlacement& placement);

 private:
  void prepare(const ImageView& frame, const FramePlacement& placement);
  std::uint8_t* row_under(const FramePlacement& placement, int y) const;

  Image image_;
};

}  // namespace felzen::io
