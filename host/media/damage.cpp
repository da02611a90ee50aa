#include "host/media/damage.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "host/media/ffmpeg.hpp"

namespace felzen::media {
namespace {

Damage* listener_of(void* speaker) {
  const AVClass* kind = speaker ? *static_cast<const AVClass**>(speaker) : nullptr;
  if (kind == avformat_get_class())
    return static_cast<Damage*>(static_cast<AVFormatContext*>(speaker)->opaque);
  if (kind == avcodec_get_class())
    return static_cast<Damage*>(static_cast<AVCodecContext*>(speaker)->opaque);
  return nullptr;
}

bool means_loss(int level, std::string_view message) {
  // Errors in metadata, in the padding after a GIF, and of a healthy H.264 stream that was cut at
  // an open key frame.
  constexpr std::string_view kHarmless[] = {"APP",
                                            "SEI",
                                            "EXIF",
                                            "ICC",
                                            "invalid block label",
                                            "mmco",
                                            "co located POCs",
                                            "number of reference frames",
                                            "Missing reference picture",
                                            "reference picture missing"};
  constexpr std::string_view kGraveWarnings[] = {"Failed to open segment"};
  const auto said = [&](std::string_view part) { return message.contains(part); };
  return level <= AV_LOG_ERROR ? std::ranges::none_of(kHarmless, said)
                               : std::ranges::any_of(kGraveWarnings, said);
}

void listen(void* speaker, int level, const char* format, va_list arguments) {
  Damage* const damage = level <= AV_LOG_WARNING ? listener_of(speaker) : nullptr;
  if (!damage || !means_loss(level, format)) return;
  // Text that the message quotes may be a URL, or a part of one, with a key in it.
  const std::string_view whole(format);
  const std::string wording(whole.substr(0, std::min(whole.find('\n'), whole.find("%s"))));
  char text[200];
  std::vsnprintf(text, sizeof text, wording.c_str(), arguments);
  std::string cause = text;
  cause.erase(cause.find_last_not_of(" '\":(") + 1);
  damage->note(cause.empty() ? "invalid data" : cause);
}

}  // namespace

Damage::Damage() { av_log_set_callback(listen); }

void Damage::note(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (first_.empty()) first_ = cause;
}

std::string Damage::first() const {
  const std::scoped_lock lock(mutex_);
  return first_;
}

}  // namespace felzen::media
