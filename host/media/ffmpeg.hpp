// FFmpeg's objects with owners, and its errors as exceptions.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>
#include <string>

#include <felzen/error.hpp>

#include "host/media/media.hpp"

namespace felzen::media {

template <auto kFree>
struct Free {
  template <class T>
  void operator()(T* object) const {
    kFree(&object);
  }
};

using CodecHandle = std::unique_ptr<AVCodecContext, Free<avcodec_free_context>>;
using PacketHandle = std::unique_ptr<AVPacket, Free<av_packet_free>>;

template <class T>
T* allocated(T* object) {
  if (!object) throw std::bad_alloc();
  return object;
}

inline std::shared_ptr<AVFrame> new_frame() {
  return {allocated(av_frame_alloc()), Free<av_frame_free>()};
}

inline std::string error_text(int code) {
  char text[AV_ERROR_MAX_STRING_SIZE];
  return av_make_error_string(text, sizeof text, code);
}

inline int checked(int code, const std::string& context) {
  if (code < 0) throw Error(context + ": " + error_text(code));
  return code;
}

inline AVRational native(Ratio ratio) { return {ratio.numerator, ratio.denominator}; }

/// One side of a conversion between pixel formats.
struct Raster {
  int width;
  int height;
  AVPixelFormat format;
  int colour_space;
  bool full_range;

  bool operator==(const Raster&) const = default;
};

/// Converts frames. It is costly to set up, so it keeps its last settings.
class Converter {
 public:
  void convert(const Raster& from, const std::uint8_t* const* planes, const int* pitches,
               const Raster& to, std::uint8_t* const* to_planes, const int* to_pitches) {
    if (!context_ || from != from_ || to != to_) {
      context_.reset(sws_getContext(from.width, from.height, from.format, to.width, to.height,
                                    to.format, SWS_BICUBIC, nullptr, nullptr, nullptr));
      if (!context_) throw Error("the video's pixel format cannot be converted");
      sws_setColorspaceDetails(context_.get(), sws_getCoefficients(from.colour_space),
                               from.full_range, sws_getCoefficients(to.colour_space), to.full_range,
                               0, 1 << 16, 1 << 16);
      from_ = from;
      to_ = to;
    }
    checked(sws_scale(context_.get(), planes, pitches, 0, from.height, to_planes, to_pitches),
            "converting a frame");
  }

 private:
  std::unique_ptr<SwsContext, decltype(&sws_freeContext)> context_{nullptr, sws_freeContext};
  Raster from_{};
  Raster to_{};
};

std::unique_ptr<Source> open_source(const SourceRequest& request);
std::unique_ptr<Encoder> open_encoder(const std::string& path, const std::string& name,
                                      const Timing& timing);

}  // namespace felzen::media
