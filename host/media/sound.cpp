#include "host/media/sound.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace felzen::media {
namespace {

int channels_of(const AVCodecParameters& sound) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(59, 24, 100)
  return sound.ch_layout.nb_channels;
#else
  return sound.channels;
#endif
}

// Broadcast AAC describes itself in each packet. A file that plays from its first frame needs that
// description, the AudioSpecificConfig, in its header, before any packet has been read.
void describe_aac(AVCodecParameters& sound) {
  constexpr std::array kRates = {96000, 88200, 64000, 48000, 44100, 32000,
                                 24000, 22050, 16000, 12000, 11025, 8000};
  constexpr int kLowComplexity = 1;
  constexpr int kHighEfficiency = 4;
  constexpr int kHighEfficiency2 = 28;
  // High efficiency doubles the rate of a plain stream, and its version 2 also makes mono stereo.
  const bool doubled = sound.profile == kHighEfficiency || sound.profile == kHighEfficiency2;
  const int type = 1 + (doubled || sound.profile < 0 ? kLowComplexity : sound.profile);
  const auto rate = std::ranges::find(kRates, sound.sample_rate >> doubled) - kRates.begin();
  const int layout = sound.profile == kHighEfficiency2 ? 1 : std::min(channels_of(sound), 7);
  const std::array config = {std::uint8_t(type << 3 | rate >> 1),
                             std::uint8_t(rate << 7 | layout << 3)};
  set_extradata(sound, config);
}

}  // namespace

Sound::Sound(const AVStream& stream, double from)
    : parameters_(allocated(avcodec_parameters_alloc())),
      time_base_(stream.time_base),
      next_time_(ticks(from)) {
  checked(avcodec_parameters_copy(parameters_.get(), stream.codecpar), "copying the sound");
  parameters_->codec_tag = 0;  // Each container has its own.
  has_adts_headers_ = parameters_->codec_id == AV_CODEC_ID_AAC && parameters_->extradata_size == 0;
  if (has_adts_headers_) describe_aac(*parameters_);
}

std::int64_t Sound::ticks(double seconds) const {
  return std::llround(seconds / av_q2d(time_base_));
}

void Sound::add(const AVPacket& packet, double origin) {
  const std::int64_t stamp = packet.pts == AV_NOPTS_VALUE ? packet.dts : packet.pts;
  const std::scoped_lock lock(mutex_);
  if (stamp == AV_NOPTS_VALUE || stamp - ticks(origin) < next_time_) return;
  PacketHandle copy(allocated(av_packet_clone(&packet)));
  copy->pts = stamp - ticks(origin);
  next_time_ = copy->pts + 1;
  if (has_adts_headers_ && copy->size > 9 && copy->data[0] == 0xff) {
    const int header = copy->data[1] & 1 ? 7 : 9;  // The longer one has a checksum.
    copy->data += header;
    copy->size -= header;
  }
  packets_.push_back(std::move(copy));
}

PacketHandle Sound::take(double first, double end) {
  const std::scoped_lock lock(mutex_);
  while (!packets_.empty() && packets_.front()->pts < ticks(end)) {
    PacketHandle packet = std::move(packets_.front());
    packets_.pop_front();
    packet->dts = packet->pts -= ticks(first);
    if (packet->pts >= 0) return packet;
  }
  return nullptr;
}

void Sound::discard() {
  const std::scoped_lock lock(mutex_);
  next_time_ = std::numeric_limits<std::int64_t>::max();
  packets_.clear();
}

}  // namespace felzen::media
