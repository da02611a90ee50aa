// Reads video with FFmpeg.
#include <algorithm>
#include <utility>
#include <vector>

#include "host/base/recycler.hpp"
#include "host/media/demuxer.hpp"
#include "host/media/frame_image.hpp"
#include "host/media/input_name.hpp"
#include "host/media/orientation.hpp"
#include "host/media/sound.hpp"
#include "host/media/truncation.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace felzen::media {
namespace {

class FfmpegSource final : public Source {
 public:
  explicit FfmpegSource(const SourceRequest& request)
      : stop_(*request.stop),
        is_sound_jpeg_(request.is_sound_jpeg),
        demuxer_(request, damage_),
        // A camera may answer with another rate than was asked for.
        rate_is_given_(!request.frame_rate.empty() && !demuxer_.camera()) {
    decoder_ = open_decoder(stream_, shown_name(request.name), [&](AVCodecContext& decoder) {
      decoder.opaque = &damage_;
      decoder.thread_count = 0;
      // Each frame thread would add a frame of lag.
      if (live()) decoder.thread_type = FF_THREAD_SLICE;
    });
    const AVRational rate = frame_rate(request);
    const AVRational tick = rate_is_given_ ? av_inv_q(rate) : stream_.time_base;
    timing_ = {{rate.num, rate.den}, {tick.num, tick.den}};
    frame_duration_ = std::max<std::int64_t>(1, av_rescale_q(1, av_inv_q(rate), tick));
  }

  Timing timing() const override { return timing_; }
  bool live() const override { return demuxer_.live(); }
  std::string damage() const override { return stop_ ? damage_before_stop_ : damage_.first(); }
  std::string failure() const override { return failure_; }

  std::shared_ptr<Sound> listen(double from) override {
    const AVStream* const stream = demuxer_.open_sound();
    return stream ? listeners_.emplace_back(std::make_shared<Sound>(*stream, from)) : nullptr;
  }

  std::optional<SourceFrame> next() override {
    const std::shared_ptr<AVFrame> frame = new_frame();
    for (int status = 0; (status = avcodec_receive_frame(decoder_.get(), frame.get())) != 0;) {
      if (status == AVERROR_EOF || stop_) return {};
      if (status == AVERROR(EAGAIN))
        feed_decoder();
      else
        damage_.note(error_text(status));
    }
    if (frame->decode_error_flags) damage_.note("a frame is corrupt");
    if (!stop_) damage_before_stop_ = damage_.first();
    const io::Turn turn = orientation_.of(*frame);
    const auto pixels = [this, frame, turn, jpeg = jpeg_to_check(),
                         bits = decoder_->bits_per_raw_sample](const Allocate& allocate) {
      if (jpeg) check_jpeg(*jpeg);
      io::Image image = to_image(*frame, bits, *converters_.borrow(), allocate);
      image.view = turn.applied_to(image.view);
      return image;
    };
    SourceFrame decoded{count_++, time_of(*frame), pixels, pixel_aspect(*frame, turn)};
    pass_on_sound();
    return decoded;
  }

 private:
  AVRational frame_rate(const SourceRequest& request) const {
    AVRational rate{};
    if (rate_is_given_ && av_parse_video_rate(&rate, request.frame_rate.c_str()) >= 0) return rate;
    rate = av_guess_frame_rate(&demuxer_.input(), &stream_, nullptr);
    // Cameras and raw frames are not probed, so their rate is where the demuxer put it.
    if (rate.num <= 0) rate = stream_.avg_frame_rate;
    if (rate.num > 0) return rate;
    return request.size.empty() ? AVRational{30, 1} : av_inv_q(stream_.time_base);
  }

  Ratio pixel_aspect(AVFrame& frame, io::Turn turn) const {
    const AVRational aspect = av_guess_sample_aspect_ratio(&demuxer_.input(), &stream_, &frame);
    if (aspect.num <= 0) return {};
    return turn.transposed ? Ratio{aspect.den, aspect.num} : Ratio{aspect.num, aspect.den};
  }

  // The packet that has just given a frame, or null.
  std::shared_ptr<AVPacket> jpeg_to_check() const {
    if (decoder_->codec_id != AV_CODEC_ID_MJPEG || live() || packet_->size == 0) return nullptr;
    return {allocated(av_packet_clone(packet_.get())), Free<av_packet_free>()};
  }

  // A stream in which every frame fails is in a dialect that only FFmpeg reads.
  void check_jpeg(const AVPacket& jpeg) {
    (is_sound_jpeg_({jpeg.data, std::size_t(jpeg.size)}) ? jpeg_passed_ : jpeg_failed_) = true;
    if (jpeg_passed_ && jpeg_failed_) damage_.note("a frame's JPEG data is damaged");
  }

  // Sound that comes before the first frame waits for it, as that frame starts the clock.
  void pass_on_sound() {
    if (count_ == 0) return;
    for (const PacketHandle& packet : std::exchange(sound_packets_, {}))
      for (const std::shared_ptr<Sound>& listener : listeners_) listener->add(*packet, origin_);
  }

  // Reads to the true end, whatever the header counts.
  void feed_decoder() {
    const auto take_sound = [&](const AVPacket& packet) {
      sound_packets_.emplace_back(allocated(av_packet_clone(&packet)));
      pass_on_sound();
    };
    if (demuxer_.read(*packet_, take_sound)) {
      // Stopping cuts the last packet short.
      if (stop_) return;
      truncation_.see(*packet_);
      if (const int sent = avcodec_send_packet(decoder_.get(), packet_.get()); sent < 0)
        damage_.note(error_text(sent));
      return;
    }
    avcodec_send_packet(decoder_.get(), nullptr);
    if (stop_) return;
    failure_ = demuxer_.failure();
    if (truncation_.is_cut()) damage_.note("the last frame is incomplete");
  }

  // From 0 and always rising, as muxers demand, whatever the stream's own clock does.
  std::int64_t time_of(const AVFrame& frame) {
    const std::int64_t stamp = rate_is_given_ ? AV_NOPTS_VALUE : frame.best_effort_timestamp;
    const bool follows =
        stamp != AV_NOPTS_VALUE && last_stamp_ != AV_NOPTS_VALUE && stamp > last_stamp_;
    if (count_ > 1) time_ += follows ? stamp - last_stamp_ : frame_duration_;
    last_stamp_ = stamp;
    if (stamp != AV_NOPTS_VALUE) origin_ = timing_.seconds(stamp - time_);
    return time_;
  }

  const std::atomic<bool>& stop_;
  decltype(SourceRequest::is_sound_jpeg) is_sound_jpeg_;
  Damage damage_;
  Demuxer demuxer_;
  AVStream& stream_ = demuxer_.stream();
  const bool rate_is_given_;
  Orientation orientation_{stream_};
  TruncationCheck truncation_{demuxer_.input(), stream_};
  CodecHandle decoder_;
  std::atomic<bool> jpeg_passed_ = false;
  std::atomic<bool> jpeg_failed_ = false;
  PacketHandle packet_ = new_packet();
  Recycler<Converter> converters_;
  Timing timing_;
  std::string damage_before_stop_;
  std::string failure_;
  std::int64_t count_ = 0;
  std::int64_t frame_duration_ = 1;
  std::int64_t last_stamp_ = AV_NOPTS_VALUE;
  std::int64_t time_ = 0;
  double origin_ = 0;  ///< As `Sound::add` takes it.
  std::vector<PacketHandle> sound_packets_;
  std::vector<std::shared_ptr<Sound>> listeners_;
};

}  // namespace

std::unique_ptr<Source> open_source(const SourceRequest& request) {
  return std::make_unique<FfmpegSource>(request);
}

}  // namespace felzen::media
