// Video files, streams and the window. FFmpeg and the GUI toolkit take longer to load than a
// picture takes to segment, so they sit in modules that only `felzen video` loads.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "host/io/image.hpp"

namespace felzen::media {

struct Ratio {
  int numerator = 1;
  int denominator = 1;

  double value() const { return double(numerator) / denominator; }
};

/// What an output needs in order to play as its input did.
struct Timing {
  Ratio frame_rate;
  Ratio time_base;  ///< Seconds per unit of `SourceFrame::time`.

  double seconds(std::int64_t time) const { return double(time) * time_base.value(); }
};

using Allocate = std::function<std::shared_ptr<std::uint8_t[]>(std::size_t bytes)>;

struct SourceFrame {
  std::int64_t index = 0;  ///< The frame's number in the source. It rises, and may skip.
  std::int64_t time = 0;
  /// Finishes decoding, upright. Several frames may do so at once, on any threads.
  std::function<io::Image(const Allocate&)> pixels;
  Ratio pixel_aspect{};  ///< Of the upright frame.
};

class Sound;

class Source {
 public:
  virtual ~Source() = default;
  virtual Timing timing() const = 0;
  /// Whether frames come at their own pace, and cannot be waited for.
  virtual bool live() const = 0;
  /// Before the first frame: the sound from so many seconds on, for one encoder. Null if there is
  /// none.
  virtual std::shared_ptr<Sound> listen(double /*from*/) { return nullptr; }
  /// Empty at the end, or once the request's `stop` is set.
  virtual std::optional<SourceFrame> next() = 0;
  /// After the end: what was wrong with the input, if it cost pixels or frames.
  virtual std::string damage() const { return {}; }
  /// After the end: why reading broke off, if it did.
  virtual std::string failure() const { return {}; }
};

/// An option that is set, but means nothing for the input, is an error.
struct SourceRequest {
  std::string name;               ///< A file, a URL, a camera's number or device, or "-".
  std::string size;               ///< "WxH" of raw frames or of a camera, or empty.
  std::string pixel_format;       ///< FFmpeg's name, for raw frames or a camera, or empty.
  std::string frame_rate;         ///< Such as "25" or "30000/1001", or empty.
  std::optional<double> timeout;  ///< Seconds without data that count as a failure. 0 is never.
  const std::atomic<bool>* stop;
  /// A second opinion on MJPEG frames, as FFmpeg's decoder overlooks some damage.
  bool (*is_sound_jpeg)(std::span<const std::uint8_t> jpeg);
};

/// Packed RGB.
struct Picture {
  const std::uint8_t* rgb;
  int width;
  int height;
  Ratio pixel_aspect;
};

struct EncoderRequest {
  std::string path;
  std::string name;  ///< Chooses the format, and stands for `path` in messages.
  Timing timing;
  int width;
  int height;
  Ratio pixel_aspect;
  bool prompt;              ///< Hold no frames back, at some cost in speed.
  std::int64_t first_time;  ///< The file's clock starts here.
  std::shared_ptr<Sound> sound;
};

/// Its file plays at all times. A write that fails is taken back, and nothing may follow it.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// Converts a picture, on any thread. The result encodes it, and must be called in order.
  virtual std::function<void()> prepare(const Picture& picture, std::int64_t time) = 0;
  virtual void finish() = 0;
  /// The codec of the request's sound if the format is one for sound but cannot hold it, or null.
  virtual const char* refused_sound() const = 0;
  /// Whether a frame has reached the file.
  virtual bool holds_frames() const = 0;
  /// Whether the file is an MP4 or the like in fragments, in which some programs cannot seek.
  virtual bool fragmented() const = 0;
  /// After `finish`: writes the same frames to `path`, in one piece.
  virtual void copy_unfragmented(const std::string& path) const = 0;
};

struct Sliders {
  float k;
  float sigma;

  bool operator==(const Sliders&) const = default;
};

/// For the thread that opened it alone.
class Window {
 public:
  virtual ~Window() = default;
  virtual void show(const std::uint8_t* rgb, int width, int height) = 0;
  /// Handles events. Empty once the user has closed the window.
  virtual std::optional<Sliders> poll() = 0;
};

/// What libfelzen_video.so exports as `felzen_video_module`. All throw `Error`.
struct VideoModule {
  std::unique_ptr<Source> (*open_source)(const SourceRequest& request);
  /// Throws unless the extension is that of a video format.
  void (*check_output_name)(const std::string& name);
  std::unique_ptr<Encoder> (*open_encoder)(const EncoderRequest& request);
};

/// What libfelzen_window.so exports as `felzen_window_module`.
struct WindowModule {
  std::unique_ptr<Window> (*open)(Sliders initial);
};

}  // namespace felzen::media
