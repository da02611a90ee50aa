#pragma once

#include "host/media/ffmpeg.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

namespace felzen::media {

/// One side of a conversion between pixel formats.
struct Raster {
  int width;
  int height;
  AVPixelFormat format;
  AVColorSpace colour_space = AVCOL_SPC_UNSPECIFIED;
  bool full_range = true;

  bool operator==(const Raster&) const = default;
};

Raster raster_of(const AVFrame& frame);

/// swscale works in blocks of pixels. It runs past the end of a row where there is room, and may
/// leave the last block out where there is none.
inline int padded_width(int width) { return FFALIGN(width, 32); }

/// Uninitialised, with padded rows.
std::shared_ptr<AVFrame> new_frame(const Raster& raster);

/// Converts frames. It is costly to set up, so it keeps its last settings.
class Converter {
 public:
  /// The planes must have rows of `padded_width`, and some bytes to spare after the last.
  void convert(const AVFrame& frame, const Raster& to, std::uint8_t* const* planes,
               const int* pitches);
  std::shared_ptr<AVFrame> convert(const AVFrame& frame, const Raster& to);

 private:
  std::unique_ptr<SwsContext, decltype(&sws_freeContext)> context_{nullptr, sws_freeContext};
  Raster from_{};
  Raster to_{};
};

/// Samples per pixel without alpha: 1 for grey, and otherwise 3.
int colours_of(AVPixelFormat format);

}  // namespace felzen::media
