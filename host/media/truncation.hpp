#pragma once

#include "host/media/ffmpeg.hpp"

namespace felzen::media {

/// Finds an end in the middle of a frame, in the formats where FFmpeg passes over one.
class TruncationCheck {
 public:
  TruncationCheck(AVFormatContext& input, const AVStream& stream);

  /// Call it for every packet of the stream.
  void see(const AVPacket& packet);
  /// Once the demuxer has reached the end.
  bool is_cut() const;

 private:
  bool hevc_is_cut() const;
  std::shared_ptr<AVFrame> decode_last_with_tail(std::uint8_t filler) const;

  AVFormatContext& input_;
  const AVStream& stream_;
  const bool unframed_hevc_;
  std::int64_t packet_start_ = 0;
  int packet_bytes_ = 0;
  PacketHandle last_key_ = new_packet();
  PacketHandle last_ = new_packet();
};

}  // namespace felzen::media
