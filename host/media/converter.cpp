#include "host/media/converter.hpp"

#include <string_view>

namespace felzen::media {

int colours_of(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  return layout.nb_components < 3 && !(layout.flags & AV_PIX_FMT_FLAG_PAL) ? 1 : 3;
}

Raster raster_of(const AVFrame& frame) {
  const auto format = AVPixelFormat(frame.format);
  // Raw frames have no tags, but the name of their format may tell the range.
  const bool jpeg = std::string_view(av_get_pix_fmt_name(format)).starts_with("yuvj");
  return {frame.width, frame.height, format, frame.colorspace,
          jpeg || colours_of(format) == 1 || frame.color_range == AVCOL_RANGE_JPEG};
}

std::shared_ptr<AVFrame> new_frame(const Raster& raster) {
  std::shared_ptr<AVFrame> frame = new_frame();
  frame->width = padded_width(raster.width);
  frame->height = raster.height;
  frame->format = raster.format;
  frame->colorspace = raster.colour_space;
  frame->color_range = raster.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  checked(av_frame_get_buffer(frame.get(), 0), "allocating a frame");
  frame->width = raster.width;
  return frame;
}

void Converter::convert(const AVFrame& frame, const Raster& to, std::uint8_t* const* planes,
                        const int* pitches) {
  const Raster from = raster_of(frame);
  if (!context_ || from != from_ || to != to_) {
    // The quick converters take pixels in pairs, and some leave out an odd one.
    const int flags = SWS_BICUBIC | (from.width % 2 ? SWS_ACCURATE_RND : 0);
    context_.reset(sws_getContext(from.width, from.height, from.format, to.width, to.height,
                                  to.format, flags, nullptr, nullptr, nullptr));
    if (!context_)
      throw Error(std::string("the pixel format ") + av_get_pix_fmt_name(from.format) +
                  " cannot be converted to " + av_get_pix_fmt_name(to.format));
    sws_setColorspaceDetails(context_.get(), sws_getCoefficients(from.colour_space),
                             from.full_range, sws_getCoefficients(to.colour_space), to.full_range,
                             0, 1 << 16, 1 << 16);
    from_ = from;
    to_ = to;
  }
  checked(sws_scale(context_.get(), frame.data, frame.linesize, 0, from.height, planes, pitches),
          "converting a frame");
}

std::shared_ptr<AVFrame> Converter::convert(const AVFrame& frame, const Raster& to) {
  std::shared_ptr<AVFrame> converted = new_frame(to);
  convert(frame, to, converted->data, converted->linesize);
  return converted;
}

}  // namespace felzen::media
