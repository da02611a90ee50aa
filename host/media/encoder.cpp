// Writes video with FFmpeg.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include "host/base/recycler.hpp"
#include "host/media/converter.hpp"
#include "host/media/muxer.hpp"
#include "host/media/sound.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace felzen::media {
namespace {

const AVOutputFormat& format_for(const std::string& name) {
  const AVOutputFormat* format = av_guess_format(nullptr, name.c_str(), nullptr);
  // Sound formats name PNG, for their cover picture.
  if (!format || format->flags & AVFMT_NOFILE || format->video_codec == AV_CODEC_ID_PNG ||
      !avcodec_find_encoder(format->video_codec))
    throw Error(name +
                ": the extension names no video format; use .mp4, .mkv, .mov, .avi or .webm");
  return *format;
}

/// Null if any will do.
const AVPixelFormat* pixel_formats_of(const AVCodec& codec) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
  const void* formats = nullptr;
  avcodec_get_supported_config(nullptr, &codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, nullptr);
  return static_cast<const AVPixelFormat*>(formats);
#else
  return codec.pix_fmts;
#endif
}

Raster raster_for(const AVCodec& codec, int width, int height) {
  // 4:2:0 plays everywhere, but H.264 and HEVC cannot hold it at an odd size.
  const bool h26x = codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC;
  AVPixelFormat format = h26x && (width | height) % 2 ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV420P;
  if (codec.id == AV_CODEC_ID_GIF)
    format = AV_PIX_FMT_RGB8;  // swscale makes no palettes.
  else if (codec.id == AV_CODEC_ID_MJPEG)
    format = AV_PIX_FMT_YUVJ420P;
  else if (const AVPixelFormat* formats = pixel_formats_of(codec))
    format = avcodec_find_best_pix_fmt_of_list(formats, format, 0, nullptr);
  if (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB) return {width, height, format};
  // These codecs name their matrix in any container. A reader that finds no name takes BT.601.
  const bool tagged = h26x || codec.id == AV_CODEC_ID_VP9 || codec.id == AV_CODEC_ID_AV1 ||
                      codec.id == AV_CODEC_ID_MPEG2VIDEO;
  return {width, height, format, tagged ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG,
          codec.id == AV_CODEC_ID_MJPEG};
}

CodecHandle start_encoder(const EncoderRequest& request, const AVOutputFormat& format,
                          const AVCodec& codec, const Raster& raster) {
  const bool h264 = codec.id == AV_CODEC_ID_H264;
  const AVRational rate = native(request.timing.frame_rate);
  // The input's own clock keeps a varying frame rate. Older codecs and AVI count in frames.
  const bool own_clock = h264 && std::string_view(format.name) != "avi";
  CodecHandle handle(allocated(avcodec_alloc_context3(&codec)));
  AVCodecContext& encoder = *handle;
  encoder.width = raster.width;
  encoder.height = raster.height;
  encoder.pix_fmt = raster.format;
  encoder.colorspace = raster.colour_space;
  encoder.color_range = raster.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  encoder.time_base = own_clock ? native(request.timing.time_base) : av_inv_q(rate);
  encoder.framerate = rate;
  encoder.sample_aspect_ratio = native(request.pixel_aspect);
  encoder.thread_count = 0;
  if (request.prompt) encoder.thread_type = FF_THREAD_SLICE;
  encoder.max_b_frames = 0;
  if (!h264) encoder.bit_rate = std::int64_t(0.3 * raster.width * raster.height * av_q2d(rate));
  if (format.flags & AVFMT_GLOBALHEADER) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  // Each codec takes the entries that it knows.
  Dictionary options;
  av_dict_parse_string(options.address(),
                       "preset=superfast:deadline=realtime:cpu-used=8:lag-in-frames=0", "=", ":",
                       0);
  if (request.prompt && std::string_view(codec.name) == "libx264")
    options.set("tune", "zerolatency");
  checked(avcodec_open2(&encoder, &codec, options.address()),
          request.name + ": the encoder does not start");
  return handle;
}

void copy_rgb(const std::uint8_t* from, int pitch, int width, int height, AVFrame& to) {
  const std::ptrdiff_t left = (to.width - width) / 2;
  const std::ptrdiff_t top = (to.height - height) / 2;
  av_image_copy_plane(to.data[0] + top * to.linesize[0] + 3 * left, to.linesize[0], from, pitch,
                      3 * width, height);
  // swscale averages the colour of each pair of pixels, and pairs an odd one with the padding.
  for (std::ptrdiff_t y = 0; to.width % 2 && y < to.height; ++y) {
    std::uint8_t* const end = to.data[0] + y * to.linesize[0] + 3 * to.width;
    std::copy_n(end - 3, 3, end);
  }
}

/// Turns pictures into a codec's frames. One of another shape is fitted between black bars.
class Framer {
 public:
  std::shared_ptr<AVFrame> frame(const Picture& picture, const Raster& raster, Ratio pixel_aspect) {
    // swscale reads past the end of a row, so it needs a padded copy.
    if (!padded_ || padded_->width != picture.width || padded_->height != picture.height)
      padded_ = black_frame(picture.width, picture.height);
    copy_rgb(picture.rgb, 3 * picture.width, picture.width, picture.height, *padded_);

    const double natural_width =
        picture.width * picture.pixel_aspect.value() / pixel_aspect.value();
    const double scale =
        std::min(raster.width / natural_width, double(raster.height) / picture.height);
    const int width = std::max(1, int(std::lround(natural_width * scale)));
    const int height = std::max(1, int(std::lround(picture.height * scale)));
    if (width == raster.width && height == raster.height)
      return converter_.convert(*padded_, raster);
    const std::shared_ptr<AVFrame> fitted =
        scaler_.convert(*padded_, {width, height, AV_PIX_FMT_RGB24});
    const std::shared_ptr<AVFrame> canvas = black_frame(raster.width, raster.height);
    copy_rgb(fitted->data[0], fitted->linesize[0], width, height, *canvas);
    return converter_.convert(*canvas, raster);
  }

 private:
  static std::shared_ptr<AVFrame> black_frame(int width, int height) {
    std::shared_ptr<AVFrame> frame = new_frame({width, height, AV_PIX_FMT_RGB24});
    std::memset(frame->data[0], 0, std::size_t(frame->linesize[0]) * height);
    return frame;
  }

  std::shared_ptr<AVFrame> padded_;
  Converter scaler_;
  Converter converter_;
};

class FfmpegEncoder final : public Encoder {
 public:
  FfmpegEncoder(EncoderRequest request, const AVOutputFormat& format, const AVCodec& codec)
      : request_(std::move(request)),
        raster_(raster_for(codec, request_.width, request_.height)),
        encoder_(start_encoder(request_, format, codec, raster_)),
        muxer_(request_.path, request_.name, *encoder_,
               request_.sound ? &request_.sound->parameters() : nullptr) {
    if (!request_.sound || muxer_.has_sound()) return;
    request_.sound->discard();
    if (format.audio_codec != AV_CODEC_ID_NONE)
      refused_sound_ = avcodec_get_name(request_.sound->parameters().codec_id);
  }

  std::function<void()> prepare(const Picture& picture, std::int64_t time) override {
    return [this, time, frame = framers_.borrow()->frame(picture, raster_, request_.pixel_aspect)] {
      last_time_ = std::max(last_time_ + 1,
                            av_rescale_q(time - request_.first_time,
                                         native(request_.timing.time_base), encoder_->time_base));
      frame->pts = last_time_;
      encode(frame.get());
    };
  }

  void finish() override {
    encode(nullptr);
    write_sound(double(last_time_) * av_q2d(encoder_->time_base) + 1 / av_q2d(encoder_->framerate));
    muxer_.finish();
  }

  const char* refused_sound() const override { return refused_sound_; }
  bool holds_frames() const override { return muxer_.holds_frames(); }
  bool fragmented() const override { return muxer_.fragmented(); }

  void copy_unfragmented(const std::string& path) const override {
    AVFormatContext* opened = nullptr;
    checked(avformat_open_input(&opened, ("file:" + request_.path).c_str(),
                                av_find_input_format("mov"), nullptr),
            request_.name);
    const InputHandle input(opened);
    Muxer copy(path, request_.name, *encoder_,
               muxer_.has_sound() ? &request_.sound->parameters() : nullptr, opened->streams[0]);
    const PacketHandle packet = new_packet();
    for (int status = 0; (status = av_read_frame(opened, packet.get())) != AVERROR_EOF;) {
      checked(status, request_.name);
      copy.write(*packet, opened->streams[packet->stream_index]->time_base);
      av_packet_unref(packet.get());
    }
    copy.finish();
  }

 private:
  void encode(const AVFrame* frame) {
    checked(avcodec_send_frame(encoder_.get(), frame), request_.name);
    for (;;) {
      const int status = avcodec_receive_packet(encoder_.get(), packet_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      checked(status, request_.name);
      write_sound(double(packet_->pts) * av_q2d(encoder_->time_base));
      muxer_.write(*packet_, encoder_->time_base);
    }
  }

  /// Up to so many seconds into the file.
  void write_sound(double end) {
    if (!muxer_.has_sound()) return;
    const double first = request_.timing.seconds(request_.first_time);
    while (const PacketHandle packet = request_.sound->take(first, first + end)) {
      packet->stream_index = 1;
      muxer_.write(*packet, request_.sound->time_base());
    }
  }

  const EncoderRequest request_;
  const Raster raster_;
  CodecHandle encoder_;
  Muxer muxer_;
  const char* refused_sound_ = nullptr;
  std::int64_t last_time_ = -1;
  PacketHandle packet_ = new_packet();
  Recycler<Framer> framers_;
};

}  // namespace

void check_output_name(const std::string& name) { format_for(name); }

std::unique_ptr<Encoder> open_encoder(const EncoderRequest& request) {
  av_log_set_level(AV_LOG_QUIET);
  const AVOutputFormat& format = format_for(request.name);
  return std::make_unique<FfmpegEncoder>(request, format,
                                         *avcodec_find_encoder(format.video_codec));
}

}  // namespace felzen::media
