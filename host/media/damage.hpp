#pragma once

#include <mutex>
#include <string>

namespace felzen::media {

/// The first sign that an input has lost pixels or frames. Many demuxers and decoders give it only
/// in FFmpeg's log, so what one logs comes here if its `opaque` points to this object.
class Damage {
 public:
  Damage();

  /// Any thread may call these.
  void note(const std::string& cause);
  std::string first() const;

 private:
  mutable std::mutex mutex_;
  std::string first_;
};

}  // namespace felzen::media
