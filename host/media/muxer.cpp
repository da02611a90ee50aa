#include "host/media/muxer.hpp"

#include <algorithm>
#include <filesystem>

namespace felzen::media {
namespace {

// A container rewrites H.264's packets and its parameter sets, which must stay a pair.
void take_extradata(AVCodecParameters& to, const AVCodecParameters& from) {
  av_freep(static_cast<void*>(&to.extradata));
  to.extradata = static_cast<std::uint8_t*>(
      allocated(av_mallocz(from.extradata_size + AV_INPUT_BUFFER_PADDING_SIZE)));
  to.extradata_size = from.extradata_size;
  std::copy_n(from.extradata, from.extradata_size, to.extradata);
}

}  // namespace

Muxer::Muxer(std::string path, std::string name, const AVCodecContext& encoder,
             const AVStream* original)
    : path_(std::move(path)),
      name_(std::move(name)),
      recording_(!original),
      frame_duration_(av_inv_q(encoder.framerate)) {
  AVFormatContext* output = nullptr;
  checked(avformat_alloc_output_context2(&output, nullptr, nullptr, name_.c_str()), name_);
  output_.reset(output);
  stream_ = allocated(avformat_new_stream(output, nullptr));
  checked(avcodec_parameters_from_context(stream_->codecpar, &encoder), name_);
  if (original) take_extradata(*stream_->codecpar, *original->codecpar);
  stream_->time_base = encoder.time_base;
  stream_->avg_frame_rate = encoder.framerate;
  stream_->sample_aspect_ratio = encoder.sample_aspect_ratio;

  checked(avio_open(&output->pb, ("file:" + path_).c_str(), AVIO_FLAG_WRITE), name_);
  Dictionary options;
  // An ordinary MP4 is unreadable until its index is written, at the end.
  if (recording_)
    options.set("movflags", "empty_moov+frag_every_frame+default_base_moof+skip_trailer");
  settle(avformat_write_header(output, options.address()));
  fragmented_ = recording_ && !options.has("movflags");
  header_bytes_ = playable_bytes_;
}

void Muxer::write(AVPacket& packet, AVRational time_base) {
  av_packet_rescale_ts(&packet, time_base, stream_->time_base);
  // Without a duration, players skip an MP4's last frame.
  packet.duration = av_rescale_q(1, frame_duration_, stream_->time_base);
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
