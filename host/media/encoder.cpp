// Writes video with FFmpeg.
#include <mutex>
#include <string_view>

#include "host/api/recycler.hpp"
#include "host/media/ffmpeg.hpp"

namespace felzen::media {
namespace {

class FfmpegEncoder final : public Encoder {
 public:
  FfmpegEncoder(const std::string& path, std::string name, const Timing& timing)
      : name_(std::move(name)), timing_(timing) {
    av_log_set_level(AV_LOG_QUIET);
    const std::string location = "file:" + path;
    AVFormatContext* output = nullptr;
    avformat_alloc_output_context2(&output, nullptr, nullptr, location.c_str());
    output_.reset(output);
    // Sound formats name PNG, for their cover picture.
    if (output && !(output->oformat->flags & AVFMT_NOFILE) &&
        output->oformat->video_codec != AV_CODEC_ID_PNG)
      codec_ = avcodec_find_encoder(output->oformat->video_codec);
    if (!codec_)
      throw Error(name_ +
                  ": the extension names no video format; use .mp4, .mkv, .mov, .avi or .webm");
    checked(avio_open(&output->pb, location.c_str(), AVIO_FLAG_WRITE), name_);
  }

  std::function<void()> prepare(const std::uint8_t* rgb, int width, int height,
                                std::int64_t time) override {
    std::call_once(started_, [&] { start(width, height); });
    const std::shared_ptr<AVFrame> frame = new_frame();
    frame->width = raster_.width;
    frame->height = raster_.height;
    frame->format = raster_.format;
    checked(av_frame_get_buffer(frame.get(), 0), name_);
    const std::uint8_t* const planes[4] = {rgb};
    const int pitches[4] = {3 * width};
    converters_.borrow()->convert({width, height, AV_PIX_FMT_RGB24, SWS_CS_ITU709, true}, planes,
                                  pitches, raster_, frame->data, frame->linesize);
    return [this, frame, time] {
      last_time_ =
          std::max(last_time_ + 1, av_rescale_q(time, native(timing_.time_base), time_base_));
      frame->pts = last_time_;
      encode(frame.get());
    };
  }

  void finish() override {
    encode(nullptr);
    checked(av_write_trailer(output_.get()), name_);
    checked(avio_closep(&output_->pb), name_);
  }

 private:
  void start(int width, int height) {
    const bool h264 = codec_->id == AV_CODEC_ID_H264;
    // 4:2:0 plays everywhere, but H.264 cannot hold it at an odd size.
    const AVPixelFormat wanted =
        h264 && (width | height) % 2 ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV420P;
    const AVPixelFormat format =
        codec_->pix_fmts ? avcodec_find_best_pix_fmt_of_list(codec_->pix_fmts, wanted, 0, nullptr)
                         : wanted;
    raster_ = {width, height, format, SWS_CS_ITU709, false};
    // The input's own clock keeps a varying frame rate. Older codecs and AVI count in frames.
    const bool own_clock = h264 && std::string_view(output_->oformat->name) != "avi";
    time_base_ = own_clock ? native(timing_.time_base) : av_inv_q(native(timing_.frame_rate));

    encoder_.reset(allocated(avcodec_alloc_context3(codec_)));
    AVCodecContext& encoder = *encoder_;
    encoder.width = width;
    encoder.height = height;
    encoder.pix_fmt = format;
    encoder.colorspace = AVCOL_SPC_BT709;
    encoder.color_range = AVCOL_RANGE_MPEG;
    encoder.time_base = time_base_;
    encoder.framerate = native(timing_.frame_rate);
    encoder.sample_aspect_ratio = native(timing_.pixel_aspect);
    encoder.thread_count = 0;
    encoder.max_b_frames = 0;
    if (!h264) encoder.bit_rate = std::int64_t(0.3 * width * height * timing_.frame_rate.value());
    if (output_->oformat->flags & AVFMT_GLOBALHEADER) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary* options = nullptr;
    // Each codec takes the entries that it knows.
    av_dict_parse_string(&options, "preset=superfast:deadline=realtime:cpu-used=8", "=", ":", 0);
    const int status = avcodec_open2(&encoder, codec_, &options);
    av_dict_free(&options);
    checked(status, name_ + ": the encoder does not start");

    stream_ = allocated(avformat_new_stream(output_.get(), nullptr));
    checked(avcodec_parameters_from_context(stream_->codecpar, &encoder), name_);
    stream_->time_base = time_base_;
    stream_->avg_frame_rate = encoder.framerate;
    stream_->sample_aspect_ratio = encoder.sample_aspect_ratio;
    checked(avformat_write_header(output_.get(), nullptr), name_);
  }

  void encode(const AVFrame* frame) {
    checked(avcodec_send_frame(encoder_.get(), frame), name_);
    for (;;) {
      const int status = avcodec_receive_packet(encoder_.get(), packet_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      checked(status, name_);
      av_packet_rescale_ts(packet_.get(), time_base_, stream_->time_base);
      // Without a duration, players skip an MP4's last frame.
      packet_->duration = av_rescale_q(1, av_inv_q(native(timing_.frame_rate)), stream_->time_base);
      checked(av_interleaved_write_frame(output_.get(), packet_.get()), name_);
    }
  }

  struct FreeOutput {
    void operator()(AVFormatContext* output) const {
      avio_closep(&output->pb);
      avformat_free_context(output);
    }
  };

  std::string name_;
  Timing timing_;
  std::unique_ptr<AVFormatContext, FreeOutput> output_;
  const AVCodec* codec_ = nullptr;
  std::once_flag started_;
  CodecHandle encoder_;
  AVStream* stream_ = nullptr;
  Raster raster_{};
  AVRational time_base_{};
  std::int64_t last_time_ = -1;
  PacketHandle packet_{allocated(av_packet_alloc())};
  Recycler<Converter> converters_;
};

}  // namespace

std::unique_ptr<Encoder> open_encoder(const std::string& path, const std::string& name,
                                      const Timing& timing) {
  return std::make_unique<FfmpegEncoder>(path, name, timing);
}

}  // namespace felzen::media
