#include "host/media/demuxer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string_view>
#include <thread>

#include "host/media/input_name.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
#include <libavutil/intreadwrite.h>
}

namespace felzen::media {
namespace {

namespace fs = std::filesystem;

constexpr double kNetworkTimeoutSeconds = 20;

bool is_camera_number(const std::string& name) {
  std::error_code ignored;
  return !name.empty() && name.find_first_not_of("0123456789") == std::string::npos &&
         !fs::exists(name, ignored);
}

// By the extension. Formats of single images claim some that raw frames have too, such as ".y".
bool names_container(const std::string& name) {
  const AVOutputFormat* format = av_guess_format(nullptr, name.c_str(), nullptr);
  return format && !(format->flags & AVFMT_NOFILE) && format->video_codec != AV_CODEC_ID_NONE &&
         format->video_codec != AV_CODEC_ID_RAWVIDEO;
}

bool waits_for_sender(const std::string& url) {
  return url.starts_with("udp:") || url.starts_with("rtp:") ||
         url.find("listen", url.find('?')) != std::string::npos;
}

// A protocol such as RTSP is a demuxer that makes its own connections.
bool connects_itself(const std::string& url) {
  AVProbeData by_name{.filename = url.c_str()};
  int score = AVPROBE_SCORE_RETRY;
  return av_probe_input_format2(&by_name, 0, &score) != nullptr;
}

bool is_playlist(const AVInputFormat* format) {
  return is_format(format, "hls") || is_format(format, "dash") || is_format(format, "sdp");
}

// Whether the buffered start of an MP4 has the index before the frames.
bool starts_with_index(const AVIOContext& bytes) {
  constexpr int kHeader = 8;
  for (std::int64_t at = 0; at + kHeader <= bytes.buf_end - bytes.buf_ptr;) {
    const std::uint8_t* box = bytes.buf_ptr + at;
    const std::string_view type(reinterpret_cast<const char*>(box) + 4, 4);
    if (type == "moov") return true;
    if (type == "mdat" || AV_RB32(box) < kHeader) return false;
    at += AV_RB32(box);
  }
  return false;
}

}  // namespace

Demuxer::Demuxer(const SourceRequest& request, Damage& damage)
    : kind_(kind_of(request.name)),
      name_(is_camera_number(request.name) ? "/dev/video" + request.name
                                           : shown_name(request.name)),
      damage_(damage),
      watchdog_(*request.stop) {
  avdevice_register_all();
  check_options(request);
  const double limit = request.timeout.value_or(kind_ == Kind::url ? kNetworkTimeoutSeconds : 0);
  if (request.timeout || !waits_for_sender(request.name)) watchdog_.set_limit(limit);
  open_input(request);
  input_->opaque = &damage_;
  if (request.size.empty() && !camera())
    check(avformat_find_stream_info(input_.get(), nullptr), name_);
  watchdog_.set_limit(limit);
  choose_stream();
  const bool finite = input_->duration != AV_NOPTS_VALUE ||
                      (origin_ && !is_playlist(input_->iformat) && avio_size(input_->pb) > 0);
  live_ = camera() || (kind_ == Kind::url && !finite);
}

Demuxer::Kind Demuxer::kind_of(const std::string& name) {
  std::error_code ignored;
  if (name == "-" || fs::is_fifo(name, ignored)) return Kind::pipe;
  if (is_camera_number(name) || fs::is_character_file(name, ignored)) return Kind::camera;
  return is_url(name) ? Kind::url : Kind::file;
}

void Demuxer::check_options(const SourceRequest& request) const {
  if (!camera() && !request.size.empty() && names_container(request.name))
    throw InvalidInput(
        name_ +
        ": --size is for raw frames and cameras, and does not resize a video; --resize does");
  if (!camera() && request.size.empty() && !request.pixel_format.empty())
    throw InvalidInput("--pixel-format is for raw frames, which need --size WxH too");
  if (!request.pixel_format.empty() &&
      av_get_pix_fmt(request.pixel_format.c_str()) == AV_PIX_FMT_NONE)
    throw InvalidInput("--pixel-format must be a name from `ffmpeg -pix_fmts`, not '" +
                       request.pixel_format + "'");
  if (kind_ == Kind::file && request.timeout)
    throw InvalidInput(name_ + ": --timeout is for URLs, pipes and cameras, not for a file");
}

void Demuxer::open_bytes(const std::string& location, Dictionary& options) {
  const std::string context = name_ + ": cannot be opened";
  if (kind_ == Kind::pipe) {
    // Without O_NONBLOCK, opening a named pipe waits for its writer, deaf to signals.
    const int descriptor = location == "-"
                               ? dup(STDIN_FILENO)
                               : open(location.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    checked(descriptor < 0 ? AVERROR(errno) : 0, context);
    pipe_ = std::make_unique<ByteStream>(descriptor, watchdog_);
    origin_ = pipe_->get();
    // As for a file, a playlist in it must not reach the network.
    if (location != "-") options.set("protocol_whitelist", "file,crypto,data");
  } else if (kind_ == Kind::url && !connects_itself(location)) {
    const AVIOInterruptCB callback = watchdog_.callback();
    check(avio_open2(&origin_, location.c_str(), AVIO_FLAG_READ, &callback, nullptr), context);
    connection_.reset(origin_);
  }
  watchdog_.watch(origin_);
}

InputFormatPointer Demuxer::probe_bytes(const std::string& location) const {
  InputFormatPointer format = nullptr;
  const int status = av_probe_input_buffer2(origin_, &format, location.c_str(), nullptr, 0, 0);
  if (status == AVERROR_INVALIDDATA && kind_ == Kind::pipe && failure().empty())
    throw Error(name_ + ": no known video format; for raw frames, give --size WxH");
  check(status, name_ + ": cannot be opened as video");
  if (is_format(format, "tiff_pipe"))
    throw InvalidInput(name_ + ": the pages of a TIFF are read only from a file; save it first");
  return format;
}

void Demuxer::store_if_needed(const AVInputFormat* format, const std::string& location) {
  if (!origin_ || origin_->seekable) return;
  if (is_format(format, "gif") || (is_format(format, "mov") && !starts_with_index(*origin_))) {
    stored_ = read_ahead(*origin_, std::nullopt, watchdog_, name_);
  } else if (location.starts_with("http") && !is_playlist(format) && avio_size(origin_) <= 0) {
    // Without a length, only its end tells a download from a broadcast.
    stored_ = read_ahead(*origin_, std::chrono::seconds(1), watchdog_, name_);
  }
}

void Demuxer::open_input(const SourceRequest& request) {
  const bool raw = !camera() && !request.size.empty();
  Dictionary options;
  options.set("video_size", request.size);
  options.set("pixel_format", raw && request.pixel_format.empty() ? "rgb24" : request.pixel_format);
  options.set("framerate", request.frame_rate);
  if (kind_ == Kind::url) options.set("analyzeduration", "500000");

  // "file:" keeps a colon in a name from being read as a protocol.
  std::string location = camera() ? name_ : request.name;
  if (kind_ == Kind::file) location.insert(0, "file:");
  open_bytes(location, options);
  InputFormatPointer format = nullptr;
  if (raw || camera())
    format = av_find_input_format(raw ? "rawvideo" : "v4l2");
  else if (origin_)
    format = probe_bytes(location);
  store_if_needed(format, location);

  AVFormatContext* input = allocated(avformat_alloc_context());
  input->interrupt_callback = watchdog_.callback();
  input->pb = stored_ ? stored_->get() : origin_;
  if (camera()) input->flags |= AVFMT_FLAG_NONBLOCK;
  check(avformat_open_input(&input, location.c_str(), format, options.address()),
        name_ + ": cannot be opened as video");
  input_.reset(input);
  if (options.has("framerate"))
    throw InvalidInput(name_ +
                       ": has its own frame rate. --fps is for images, raw frames and cameras; to "
                       "change a video's rate, pipe it through `ffmpeg -r`");
}

void Demuxer::choose_stream() {
  CodecPointer decoder = nullptr;
  const int index = av_find_best_stream(input_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &decoder, 0);
  check(index, name_ + ": no video that can be decoded");
  stream_ = input_->streams[index];
}

const AVStream* Demuxer::open_sound() {
  sound_index_ =
      av_find_best_stream(input_.get(), AVMEDIA_TYPE_AUDIO, -1, stream_->index, nullptr, 0);
  return sound_index_ < 0 ? nullptr : input_->streams[sound_index_];
}

bool Demuxer::read(AVPacket& packet, const std::function<void(const AVPacket&)>& take_sound) {
  for (watchdog_.restart();;) {
    av_packet_unref(&packet);
    const int status = av_read_frame(input_.get(), &packet);
    if (status == AVERROR(EAGAIN) && !watchdog_.gives_up()) {
      if (camera()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    } else if (status == AVERROR_EOF) {
      return false;
    } else if (status < 0) {
      if (live_ && status != AVERROR_INVALIDDATA) read_error_ = status;
      damage_.note(error_text(status));
      return false;
    } else if (packet.stream_index == stream_->index) {
      if (packet.flags & AV_PKT_FLAG_CORRUPT) damage_.note("a frame is incomplete");
      return true;
    } else if (packet.stream_index == sound_index_) {
      take_sound(packet);
    }
  }
}

// Most demuxers take a failed read for the end of their input.
std::string Demuxer::failure() const {
  if (watchdog_.expired()) {
    char seconds[32];
    std::snprintf(seconds, sizeof seconds, "%g", watchdog_.limit());
    return std::string("no data came for ") + seconds + " s; --timeout sets how long to wait";
  }
  const AVIOContext* bytes = origin_;
  if (input_ && !origin_) bytes = input_->pb;
  if (input_ && is_playlist(input_->iformat)) bytes = nullptr;  // Its frames come from elsewhere.
  const int error =
      bytes && bytes->error && bytes->error != AVERROR_EOF ? bytes->error : read_error_;
  return error ? error_text(error) : "";
}

void Demuxer::check(int status, const std::string& context) const {
  if (status >= 0) return;
  const std::string cause = failure();
  throw Error(context + ": " + (cause.empty() ? error_text(status) : cause));
}

}  // namespace felzen::media
