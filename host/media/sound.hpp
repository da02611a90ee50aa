#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "host/media/ffmpeg.hpp"

namespace felzen::media {

/// The packets of a source's sound, on their way to one output. They are copied, never decoded.
/// One thread may add while another takes.
class Sound {
 public:
  /// Packets that start before `from` seconds are not kept.
  Sound(const AVStream& stream, double from);

  const AVCodecParameters& parameters() const { return *parameters_; }
  AVRational time_base() const { return time_base_; }

  /// `origin` is the time on the source's own clock at which its first frame would stand.
  void add(const AVPacket& packet, double origin);
  /// The next packet that starts from `first` to before `end`, with its times counted from `first`.
  PacketHandle take(double first, double end);
  /// For an output that cannot hold the sound, and so would never take it.
  void discard();

 private:
  std::int64_t ticks(double seconds) const;

  std::unique_ptr<AVCodecParameters, Free<avcodec_parameters_free>> parameters_;
  AVRational time_base_;
  bool has_adts_headers_ = false;
  std::mutex mutex_;
  std::int64_t next_time_;  ///< Muxers demand rising times.
  std::deque<PacketHandle> packets_;
};

}  // namespace felzen::media
