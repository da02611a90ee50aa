#include "host/media/muxer.hpp"

#include <algorithm>
#include <filesystem>

extern "C" {
#include <libavutil/avstring.h>
}

namespace felzen::media {

namespace {

// FFmpeg's own answer is too generous for older formats. It writes sound into them that no player
// finds, and its ASF muxer aborts the process if a packet comes late.
bool can_hold(const AVOutputFormat& format, AVCodecID sound) {
  const bool common = sound == AV_CODEC_ID_AAC || sound == AV_CODEC_ID_AC3 ||
                      sound == AV_CODEC_ID_MP2 || sound == AV_CODEC_ID_MP3;
  const char* const trusted =
      common ? "mp4,mov,ipod,matroska,avi,flv,mpegts,mpeg" : "mp4,mov,ipod,matroska,webm";
  const bool plain_in_avi =
      av_match_name(format.name, "avi") && av_get_exact_bits_per_sample(sound) >= 8;
  return (av_match_name(format.name, trusted) || plain_in_avi) &&
         avformat_query_codec(&format, sound, FF_COMPLIANCE_NORMAL) != 0;
}

}  // namespace

Muxer::Muxer(std::string path, std::string name, const AVCodecContext& encoder,
             const AVCodecParameters* sound, const AVStream* original)
    : path_(std::move(path)),
      name_(std::move(name)),
      recording_(!original),
      frame_duration_(av_inv_q(encoder.framerate)) {
  int status = start(encoder, sound, original);
  // Some formats tell which codecs they take only by refusing to start.
  if (status < 0 && has_sound()) status = start(encoder, nullptr, original);
  settle(status);
  header_bytes_ = playable_bytes_;
}

int Muxer::start(const AVCodecContext& encoder, const AVCodecParameters* sound,
                 const AVStream* original) {
  AVFormatContext* output = nullptr;
  checked(avformat_alloc_output_context2(&output, nullptr, nullptr, name_.c_str()), name_);
  output_.reset(output);
  AVStream& frames = *allocated(avformat_new_stream(output, nullptr));
  checked(avcodec_parameters_from_context(frames.codecpar, &encoder), name_);
  // A container rewrites H.264's packets and its parameter sets, which must stay a pair.
  if (const AVCodecParameters* from = original ? original->codecpar : nullptr)
    set_extradata(*frames.codecpar, {from->extradata, std::size_t(from->extradata_size)});
  frames.time_base = encoder.time_base;
  frames.avg_frame_rate = encoder.framerate;
  frames.sample_aspect_ratio = encoder.sample_aspect_ratio;
  if (sound && can_hold(*output->oformat, sound->codec_id)) {
    AVStream& stream = *allocated(avformat_new_stream(output, nullptr));
    checked(avcodec_parameters_copy(stream.codecpar, sound), name_);
    stream.time_base = {1, sound->sample_rate};
  }

  checked(avio_open(&output->pb, ("file:" + path_).c_str(), AVIO_FLAG_WRITE), name_);
  Dictionary options;
  // An ordinary MP4 is unreadable until its index is written, at the end.
  if (recording_)
    options.set("movflags", "empty_moov+frag_every_frame+default_base_moof+skip_trailer");
  const int status = avformat_write_header(output, options.address());
  fragmented_ = recording_ && !options.has("movflags");
  return status;
}

void Muxer::write(AVPacket& packet, AVRational time_base) {
  const AVRational tick = output_->streams[packet.stream_index]->time_base;
  av_packet_rescale_ts(&packet, time_base, tick);
  // Without a duration, players skip an MP4's last frame.
  if (packet.stream_index == 0) packet.duration = av_rescale_q(1, frame_duration_, tick);
  // On a coarse clock, two packets of sound can round to one time.
  if (packet.stream_index == 1)
    packet.pts = packet.dts = last_sound_time_ = std::max(packet.dts, last_sound_time_ + 1);
  int status = av_write_frame(output_.get(), &packet);
  // A fragment waits for the next frame, whose time gives its length.
  if (status >= 0 && recording_ && !fragmented_) status = av_write_frame(output_.get(), nullptr);
  if (status < 0 || recording_) settle(status);
}

void Muxer::finish() {
  settle(av_write_trailer(output_.get()));
  finished_ = true;
  checked(avio_closep(&output_->pb), name_);
}

void Muxer::settle(int status) {
  avio_flush(output_->pb);
  if (output_->pb->error < 0) status = output_->pb->error;
  if (status >= 0) {
    playable_bytes_ = std::max(playable_bytes_, avio_tell(output_->pb));
    return;
  }
  avio_closep(&output_->pb);
  std::error_code not_a_file;
  std::filesystem::resize_file(path_, playable_bytes_, not_a_file);
  checked(status, name_);
}

}  // namespace felzen::media
