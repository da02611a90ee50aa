#include "host/media/muxer.hpp"

#include <algorithm>
#include <filesystem>

namespace felzen::media {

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
  if (sound && output->oformat->audio_codec != AV_CODEC_ID_NONE &&
      avformat_query_codec(output->oformat, sound->codec_id, FF_COMPLIANCE_NORMAL) != 0) {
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
