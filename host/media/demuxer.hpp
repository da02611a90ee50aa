#pragma once

#include "host/media/byte_stream.hpp"
#include "host/media/damage.hpp"

namespace felzen::media {

/// Opens a file, a pipe, a URL or a camera, and reads the packets of its video and sound.
class Demuxer {
 public:
  Demuxer(const SourceRequest& request, Damage& damage);

  AVFormatContext& input() const { return *input_; }
  AVStream& stream() const { return *stream_; }
  /// Makes `read` pass on the packets of sound that it meets. Null if there is no sound.
  const AVStream* open_sound();
  bool camera() const { return kind_ == Kind::camera; }
  bool live() const { return live_; }
  /// False at the end, however that came.
  bool read(AVPacket& packet, const std::function<void(const AVPacket&)>& take_sound);
  /// Why reading broke off, or nothing.
  std::string failure() const;

 private:
  enum class Kind { file, pipe, url, camera };

  static Kind kind_of(const std::string& name);
  void check_options(const SourceRequest& request) const;
  void open_bytes(const std::string& location, Dictionary& options);
  InputFormatPointer probe_bytes(const std::string& location) const;
  void store_if_needed(const AVInputFormat* format, const std::string& location);
  void open_input(const SourceRequest& request);
  void choose_stream();
  void check(int status, const std::string& context) const;

  const Kind kind_;
  std::string name_;
  Damage& damage_;
  Watchdog watchdog_;
  std::unique_ptr<ByteStream> pipe_;
  std::unique_ptr<AVIOContext, Free<avio_closep>> connection_;
  AVIOContext* origin_ = nullptr;  ///< One of those two, unless FFmpeg opens the input itself.
  std::unique_ptr<ByteStream> stored_;
  InputHandle input_;
  AVStream* stream_ = nullptr;
  int sound_index_ = -1;
  bool live_ = false;
  int read_error_ = 0;
};

}  // namespace felzen::media
