// Reads video with FFmpeg.
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "host/api/recycler.hpp"
#include "host/io/turn.hpp"
#include "host/media/ffmpeg.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
#include <libavutil/pixdesc.h>
}

namespace felzen::media {
namespace {

// Some demuxers report a file that ends early only in the log.
thread_local const void* watched_demuxer = nullptr;
thread_local std::string demuxer_complaint;

void note_complaint(void* speaker, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_ERROR || !speaker || speaker != watched_demuxer) return;
  char text[200];
  std::vsnprintf(text, sizeof text, format, arguments);
  demuxer_complaint.assign(text, std::strcspn(text, "\n"));
}

// FFmpeg's own reader of pipes cannot be interrupted.
int read_standard_input(void* stop, std::uint8_t* buffer, int size) {
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 100) <= 0;)
    if (*static_cast<const std::atomic<bool>*>(stop)) return AVERROR_EXIT;
  const auto count = int(read(STDIN_FILENO, buffer, size));
  if (count < 0) return AVERROR(errno);
  return count ? count : AVERROR_EOF;
}

io::Turn turn_of(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const void* data = side ? side->data : nullptr;
#else
  const void* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  if (!data) return {};
  // A stored point (p, q) shows at (m[0] p + m[3] q, m[1] p + m[4] q).
  const auto* m = static_cast<const std::int32_t*>(data);
  const bool transposed = std::abs(m[1]) > std::abs(m[0]);
  return {transposed, m[transposed ? 1 : 0] < 0, m[transposed ? 3 : 4] < 0};
}

// Grey stays one channel, and deep grey keeps its depth, as in an image file. The rest is RGB.
io::Image to_image(const AVFrame& frame, io::Turn turn, Converter& converter,
                   const Allocate& allocate) {
  const auto format = AVPixelFormat(frame.format);
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const bool grey = layout.nb_components == 1 && !(layout.flags & AV_PIX_FMT_FLAG_PAL);
  const bool deep = grey && layout.comp[0].depth > 8;
  io::Image image{
      {nullptr, frame.width, frame.height, grey ? 1 : 3, deep ? SampleType::u16 : SampleType::u8}};
  constexpr int kConverterOverrun = 64;
  const int pitches[4] = {int(image.view.packed_strides().row)};
  image.pixels = allocate(std::size_t(pitches[0]) * frame.height + kConverterOverrun);
  image.view.data = image.pixels.get();
  std::uint8_t* const planes[4] = {image.pixels.get()};
  const AVPixelFormat grey_format = deep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
  converter.convert(
      {frame.width, frame.height, format, frame.colorspace,
       grey || frame.color_range == AVCOL_RANGE_JPEG},
      frame.data, frame.linesize,
      {frame.width, frame.height, grey ? grey_format : AV_PIX_FMT_RGB24, frame.colorspace, true},
      planes, pitches);
  image.view = turn.applied_to(image.view);
  return image;
}

// By the extension. Formats of single images claim some that raw frames have too, such as ".y".
bool names_container(const std::string& name) {
  const AVOutputFormat* format = av_guess_format(nullptr, name.c_str(), nullptr);
  return format && !(format->flags & AVFMT_NOFILE) && format->video_codec != AV_CODEC_ID_NONE &&
         format->video_codec != AV_CODEC_ID_RAWVIDEO;
}

class FfmpegSource final : public Source {
 public:
  explicit FfmpegSource(const SourceRequest& request) : stop_(*request.stop) {
    avdevice_register_all();
    av_log_set_callback(note_complaint);
    const std::string name = request.name == "-" ? "standard input" : request.name;
    open_input(request, name);
    open_decoder(name);
    turn_ = turn_of(*stream_);
    AVRational rate = av_guess_frame_rate(input_.get(), stream_, nullptr);
    // Cameras and raw frames are not probed, so their rate is where the demuxer put it.
    if (rate.num <= 0) rate = stream_->avg_frame_rate;
    if (rate.num <= 0)
      rate = request.size.empty() ? AVRational{30, 1} : av_inv_q(stream_->time_base);
    AVRational aspect = av_guess_sample_aspect_ratio(input_.get(), stream_, nullptr);
    if (aspect.num <= 0) aspect = {1, 1};
    if (turn_.transposed) aspect = av_inv_q(aspect);
    timing_ = {{rate.num, rate.den},
               {stream_->time_base.num, stream_->time_base.den},
               {aspect.num, aspect.den}};
    frame_duration_ =
        std::max<std::int64_t>(1, av_rescale_q(1, av_inv_q(rate), stream_->time_base));
  }

  Timing timing() const override { return timing_; }
  bool live() const override { return live_; }
  std::string damage() const override { return damage_; }

  std::optional<SourceFrame> next() override {
    const std::shared_ptr<AVFrame> frame = new_frame();
    for (int status = 0; (status = avcodec_receive_frame(decoder_.get(), frame.get())) != 0;) {
      if (status == AVERROR_EOF || stop_) return {};
      if (status == AVERROR(EAGAIN))
        feed_decoder();
      else
        note_damage(error_text(status));
    }
    if (frame->decode_error_flags) note_damage("a frame is corrupt");
    return SourceFrame{count_++, time_of(*frame), [this, frame](const Allocate& allocate) {
                         return to_image(*frame, turn_, *converters_.borrow(), allocate);
                       }};
  }

 private:
  void open_input(const SourceRequest& request, const std::string& name) {
    std::error_code ignored;
    const bool exists = std::filesystem::exists(request.name, ignored);
    const bool numbered = !exists && !name.empty() &&
                          std::ranges::all_of(name, [](char c) { return std::isdigit(c); });
    const bool camera = numbered || (exists && std::filesystem::is_character_file(name, ignored));
    const bool url = !exists && name.find("://") != std::string::npos;
    const bool raw = !camera && !request.size.empty();
    if (raw && names_container(name))
      throw InvalidInput(name +
                         ": --size is for raw frames and cameras, and does not resize a video");

    AVDictionary* options = nullptr;
    if (!request.size.empty()) av_dict_set(&options, "video_size", request.size.c_str(), 0);
    if (raw) av_dict_set(&options, "pixel_format", request.pixel_format.c_str(), 0);
    if (!request.frame_rate.empty())
      av_dict_set(&options, "framerate", request.frame_rate.c_str(), 0);
    if (url) av_dict_set(&options, "analyzeduration", "500000", 0);

    AVFormatContext* input = allocated(avformat_alloc_context());
    void* const stop = const_cast<std::atomic<bool>*>(&stop_);
    input->interrupt_callback = {
        [](void* flag) -> int { return *static_cast<std::atomic<bool>*>(flag); }, stop};
    if (request.name == "-") {
      constexpr int kBufferBytes = 1 << 16;
      pipe_.reset(allocated(
          avio_alloc_context(static_cast<std::uint8_t*>(allocated(av_malloc(kBufferBytes))),
                             kBufferBytes, 0, stop, read_standard_input, nullptr, nullptr)));
      input->pb = pipe_.get();
    }
    // "file:" keeps a colon in a name from being read as a protocol.
    std::string location = (url || camera ? "" : "file:") + request.name;
    if (numbered) location = "/dev/video" + name;
    const AVInputFormat* format = raw ? av_find_input_format("rawvideo") : nullptr;
    if (camera) format = av_find_input_format("v4l2");
    const int status = avformat_open_input(&input, location.c_str(), format, &options);
    av_dict_free(&options);
    if (status == AVERROR_INVALIDDATA && request.name == "-")
      throw Error(name + ": no known video format; for raw frames, give --size WxH");
    checked(status, (numbered ? location : name) + ": cannot be opened as video");
    input_.reset(input);
    if (!raw && !camera) {
      const Watch watch(*this);
      checked(avformat_find_stream_info(input, nullptr), name);
    }
    live_ = camera || (url && input->duration == AV_NOPTS_VALUE);
  }

  void open_decoder(const std::string& name) {
    const AVCodec* codec = nullptr;
    stream_ = input_->streams[checked(
        av_find_best_stream(input_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0),
        name + ": no video that can be decoded")];
    decoder_.reset(allocated(avcodec_alloc_context3(codec)));
    checked(avcodec_parameters_to_context(decoder_.get(), stream_->codecpar), name);
    decoder_->pkt_timebase = stream_->time_base;
    decoder_->thread_count = 0;
    if (live_)
      decoder_->thread_type = FF_THREAD_SLICE;  // Each frame thread would add a frame of lag.
    checked(avcodec_open2(decoder_.get(), codec, nullptr), name + ": the decoder does not start");
  }

  /// Takes what the demuxer logs meanwhile as damage.
  struct Watch {
    FfmpegSource& source;

    explicit Watch(FfmpegSource& watched) : source(watched) {
      watched_demuxer = source.input_.get();
    }
    ~Watch() {
      watched_demuxer = nullptr;
      if (!demuxer_complaint.empty()) source.note_damage(std::exchange(demuxer_complaint, {}));
    }
  };

  // Reads to the true end, whatever the header counts.
  void feed_decoder() {
    const Watch watch(*this);
    av_packet_unref(packet_.get());
    const int status = av_read_frame(input_.get(), packet_.get());
    if (status == AVERROR(EAGAIN)) return;
    if (status < 0) {
      if (status != AVERROR_EOF) note_damage(error_text(status));
      avcodec_send_packet(decoder_.get(), nullptr);
    } else if (packet_->stream_index == stream_->index) {
      if (packet_->flags & AV_PKT_FLAG_CORRUPT) note_damage("a frame is incomplete");
      if (const int sent = avcodec_send_packet(decoder_.get(), packet_.get()); sent < 0)
        note_damage(error_text(sent));
    }
  }

  void note_damage(const std::string& cause) {
    if (damage_.empty() && !stop_) damage_ = cause;
  }

  // From 0 and always rising, as muxers demand, whatever the stream's own clock does.
  std::int64_t time_of(const AVFrame& frame) {
    const std::int64_t stamp = frame.best_effort_timestamp;
    const bool follows =
        stamp != AV_NOPTS_VALUE && last_stamp_ != AV_NOPTS_VALUE && stamp > last_stamp_;
    if (count_ > 1) time_ += follows ? stamp - last_stamp_ : frame_duration_;
    last_stamp_ = stamp;
    return time_;
  }

  struct FreePipe {
    void operator()(AVIOContext* pipe) const {
      av_free(pipe->buffer);
      avio_context_free(&pipe);
    }
  };

  const std::atomic<bool>& stop_;
  std::unique_ptr<AVIOContext, FreePipe> pipe_;
  std::unique_ptr<AVFormatContext, Free<avformat_close_input>> input_;
  AVStream* stream_ = nullptr;
  CodecHandle decoder_;
  PacketHandle packet_{allocated(av_packet_alloc())};
  Recycler<Converter> converters_;
  io::Turn turn_;
  Timing timing_;
  bool live_ = false;
  std::string damage_;
  std::int64_t count_ = 0;
  std::int64_t frame_duration_ = 1;
  std::int64_t last_stamp_ = AV_NOPTS_VALUE;
  std::int64_t time_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_source(const SourceRequest& request) {
  return std::make_unique<FfmpegSource>(request);
}

}  // namespace felzen::media
