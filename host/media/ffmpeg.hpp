// FFmpeg's objects with owners, and its errors as exceptions.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <memory>
#include <new>
#include <string>

#include <felzen/error.hpp>

#include "host/media/media.hpp"

namespace felzen::media {

template <auto kFree>
struct Free {
  template <class T>
  void operator()(T* object) const {
    kFree(&object);
  }
};

using CodecHandle = std::unique_ptr<AVCodecContext, Free<avcodec_free_context>>;
using PacketHandle = std::unique_ptr<AVPacket, Free<av_packet_free>>;
using InputHandle = std::unique_ptr<AVFormatContext, Free<avformat_close_input>>;
// These point to const from FFmpeg 5 on.
using InputFormatPointer = decltype(av_find_input_format(""));
using CodecPointer = decltype(avcodec_find_decoder(AV_CODEC_ID_NONE));

template <class T>
T* allocated(T* object) {
  if (!object) throw std::bad_alloc();
  return object;
}

inline std::shared_ptr<AVFrame> new_frame() {
  return {allocated(av_frame_alloc()), Free<av_frame_free>()};
}

inline PacketHandle new_packet() { return PacketHandle(allocated(av_packet_alloc())); }

inline void set_extradata(AVCodecParameters& to, std::span<const std::uint8_t> bytes) {
  av_freep(static_cast<void*>(&to.extradata));
  to.extradata = static_cast<std::uint8_t*>(
      allocated(av_mallocz(bytes.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
  to.extradata_size = int(bytes.size());
  std::ranges::copy(bytes, to.extradata);
}

inline bool is_format(const AVInputFormat* format, const char* name) {
  return format == av_find_input_format(name);
}

inline std::string error_text(int code) {
  char text[AV_ERROR_MAX_STRING_SIZE];
  return av_make_error_string(text, sizeof text, code);
}

inline int checked(int code, const std::string& context) {
  if (code < 0) throw Error(context + ": " + error_text(code));
  return code;
}

inline AVRational native(Ratio ratio) { return {ratio.numerator, ratio.denominator}; }

/// Options for FFmpeg, which removes those that it takes.
class Dictionary {
 public:
  Dictionary() = default;
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary() { av_dict_free(&entries_); }

  /// An empty value sets nothing.
  void set(const char* key, const std::string& value) {
    if (!value.empty()) av_dict_set(&entries_, key, value.c_str(), 0);
  }
  bool has(const char* key) const { return av_dict_get(entries_, key, nullptr, 0) != nullptr; }
  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

/// An open decoder. `adjust` may change its settings before it starts.
template <class Adjust>
CodecHandle open_decoder(const AVStream& stream, const std::string& name, const Adjust& adjust) {
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  CodecHandle decoder(allocated(avcodec_alloc_context3(codec)));
  checked(avcodec_parameters_to_context(decoder.get(), stream.codecpar), name);
  decoder->pkt_timebase = stream.time_base;
  adjust(*decoder);
  checked(avcodec_open2(decoder.get(), codec, nullptr), name + ": the decoder does not start");
  return decoder;
}

std::unique_ptr<Source> open_source(const SourceRequest& request);
void check_output_name(const std::string& name);
std::unique_ptr<Encoder> open_encoder(const EncoderRequest& request);

}  // namespace felzen::media
