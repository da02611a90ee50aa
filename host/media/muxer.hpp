#pragma once

#include "host/media/ffmpeg.hpp"

namespace felzen::media {

/// A video file. Its stream 0 holds the frames, and stream 1 any sound.
class Muxer {
 public:
  /// Sound that the format cannot hold is left out.
  /// `name` chooses the format, and stands for `path` in messages. Each frame goes to the file at
  /// once, so that it plays however the process ends. With `original`, the file is a copy of that
  /// recorded stream instead, and plays only when finished.
  Muxer(std::string path, std::string name, const AVCodecContext& encoder,
        const AVCodecParameters* sound, const AVStream* original = nullptr);

  /// A failure cuts the file back to its last whole frame, and closes it.
  void write(AVPacket& packet, AVRational time_base);
  void finish();

  bool holds_frames() const { return finished_ || playable_bytes_ > header_bytes_; }
  bool fragmented() const { return fragmented_; }
  bool has_sound() const { return output_->nb_streams > 1; }

 private:
  struct FreeOutput {
    void operator()(AVFormatContext* output) const {
      avio_closep(&output->pb);
      avformat_free_context(output);
    }
  };

  int start(const AVCodecContext& encoder, const AVCodecParameters* sound,
            const AVStream* original);
  void settle(int status);

  std::string path_;
  std::string name_;
  bool recording_;
  AVRational frame_duration_;
  std::unique_ptr<AVFormatContext, FreeOutput> output_;
  bool fragmented_ = false;
  bool finished_ = false;
  std::int64_t last_sound_time_ = -1;
  std::int64_t header_bytes_ = 0;
  std::int64_t playable_bytes_ = 0;
};

}  // namespace felzen::media
