// Video files, streams and the window. FFmpeg and the GUI toolkit take longer to load than a
// picture takes to segment, so they sit in modules that only `felzen video` loads.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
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
  Ratio pixel_aspect{};
};

using Allocate = std::function<std::shared_ptr<std::uint8_t[]>(std::size_t bytes)>;

struct SourceFrame {
  std::int64_t index = 0;
  std::int64_t time = 0;
  /// Finishes decoding, upright. Several frames may do so at once, on any threads.
  std::function<io::Image(const Allocate&)> pixels;
};

class Source {
 public:
  virtual ~Source() = default;
  virtual Timing timing() const = 0;
  /// Whether frames come at their own pace, and cannot be waited for.
  virtual bool live() const = 0;
  /// Empty at the end, or once the request's `stop` is set.
  virtual std::optional<SourceFrame> next() = 0;
  /// After the end: what was wrong with the input, if it cost pixels or frames.
  virtual std::string damage() const = 0;
};

struct SourceRequest {
  std::string name;          ///< A file, a URL, a camera's number or device, or "-".
  std::string size;          ///< "WxH" of raw frames or of a camera, or empty.
  std::string pixel_format;  ///< FFmpeg's name, for raw frames.
  std::string frame_rate;    ///< Such as "25" or "30000/1001", or empty.
  const std::atomic<bool>* stop;
};

class Encoder {
 public:
  virtual ~Encoder() = default;
  /// Converts packed RGB, on any thread. The result encodes it, and must be called in order.
  virtual std::function<void()> prepare(const std::uint8_t* rgb, int width, int height,
                                        std::int64_t time) = 0;
  virtual void finish() = 0;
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
  /// `name` stands for `path` in messages.
  std::unique_ptr<Encoder> (*open_encoder)(const std::string& path, const std::string& name,
                                           const Timing& timing);
};

/// What libfelzen_window.so exports as `felzen_window_module`.
struct WindowModule {
  std::unique_ptr<Window> (*open)(Sliders initial);
};

}  // namespace felzen::media
