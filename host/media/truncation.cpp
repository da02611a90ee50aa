#include "host/media/truncation.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
}

namespace felzen::media {
namespace {

// Walks the blocks. A file that lacks only its trailer has lost no pixels.
bool gif_is_cut(AVIOContext* bytes) {
  constexpr int kExtension = 0x21;
  constexpr int kImage = 0x2c;
  constexpr int kTrailer = 0x3b;
  constexpr int kScreenFlagsAt = 10;
  const auto palette_bytes = [](int flags) { return flags & 0x80 ? 6 << (flags & 7) : 0; };
  const std::int64_t size = avio_size(bytes);
  if (size <= 0 || avio_seek(bytes, kScreenFlagsAt, SEEK_SET) < 0) return false;
  avio_skip(bytes, 2 + palette_bytes(avio_r8(bytes)));
  for (bool awaits_image = false;;) {
    if (avio_tell(bytes) >= size) return awaits_image;
    const int block = avio_r8(bytes);
    if (block != kExtension && block != kImage) return block != kTrailer;
    awaits_image = block == kExtension;
    avio_skip(bytes, block == kImage ? 8 : 1);
    if (block == kImage) avio_skip(bytes, palette_bytes(avio_r8(bytes)) + 1);
    for (int length = 1; length > 0; avio_skip(bytes, length)) {
      if (avio_tell(bytes) >= size) return true;
      length = avio_r8(bytes);
      if (avio_tell(bytes) + length > size) return true;
    }
  }
}

// The last page must be whole, and marked as the end of its stream.
bool ogg_is_cut(AVIOContext* bytes) {
  constexpr std::int64_t kLongestPage = 65307;
  constexpr std::size_t kFlagsAt = 5;
  constexpr std::size_t kHeader = 27;
  constexpr int kEndOfStream = 4;
  const std::int64_t size = avio_size(bytes);
  if (size <= 0) return false;
  std::string tail(std::min(size, kLongestPage), '\0');
  auto* const data = reinterpret_cast<std::uint8_t*>(tail.data());
  avio_seek(bytes, size - std::ssize(tail), SEEK_SET);
  if (avio_read(bytes, data, int(tail.size())) != std::ssize(tail)) return false;
  const std::size_t page = tail.rfind("OggS");
  if (page == std::string::npos) return false;
  if (page + kHeader > tail.size() || !(data[page + kFlagsAt] & kEndOfStream)) return true;
  // The header ends with a count of segments, whose lengths follow.
  const std::size_t body = page + kHeader + data[page + kHeader - 1];
  return body > tail.size() ||
         std::accumulate(data + page + kHeader, data + body, body) > tail.size();
}

// A recording may also start in the middle of a packet, so the last frame's start is asked too.
bool transport_stream_is_cut(const AVFormatContext& input, std::int64_t frame_start) {
  std::int64_t packet_bytes = 0;
  av_opt_get_int(input.priv_data, "ts_packetsize", 0, &packet_bytes);
  const std::int64_t end = avio_tell(input.pb);
  return packet_bytes > 0 && end % packet_bytes != 0 && (end - frame_start) % packet_bytes != 0;
}

bool same_luma(const AVFrame& a, const AVFrame& b) {
  const int row = av_image_get_linesize(AVPixelFormat(a.format), a.width, 0);
  for (std::ptrdiff_t y = 0; y < a.height; ++y)
    if (std::memcmp(a.data[0] + y * a.linesize[0], b.data[0] + y * b.linesize[0], row) != 0)
      return false;
  return true;
}

}  // namespace

TruncationCheck::TruncationCheck(AVFormatContext& input, const AVStream& stream)
    : input_(input),
      stream_(stream),
      unframed_hevc_(stream.codecpar->codec_id == AV_CODEC_ID_HEVC &&
                     (is_format(input.iformat, "hevc") || is_format(input.iformat, "mpegts"))) {}

void TruncationCheck::see(const AVPacket& packet) {
  if (packet.pos >= 0) packet_start_ = packet.pos;
  packet_bytes_ = packet.size;
  if (!unframed_hevc_) return;
  if (last_->flags & AV_PKT_FLAG_KEY) std::swap(last_, last_key_);
  av_packet_unref(last_.get());
  checked(av_packet_ref(last_.get(), &packet), "keeping a frame");
}

bool TruncationCheck::is_cut() const {
  if (!input_.pb) return false;
  if (is_format(input_.iformat, "yuv4mpegpipe"))
    return packet_bytes_ > 0 && avio_tell(input_.pb) > packet_start_ + packet_bytes_;
  if (is_format(input_.iformat, "gif")) return gif_is_cut(input_.pb);
  if (is_format(input_.iformat, "ogg")) return ogg_is_cut(input_.pb);
  if (is_format(input_.iformat, "mpegts") && transport_stream_is_cut(input_, packet_start_))
    return true;
  return unframed_hevc_ && last_->size > 0 && hevc_is_cut();
}

// The decoder reads on past a cut, and makes up the rest of the picture from what lies there. So
// the last frame is whole if the bytes after it make no difference.
bool TruncationCheck::hevc_is_cut() const {
  const std::shared_ptr<AVFrame> plain = decode_last_with_tail(0);
  constexpr std::uint8_t kFillers[] = {0x5a, 0xb7, 0xfe};
  return plain && std::ranges::any_of(kFillers, [&](std::uint8_t filler) {
           const std::shared_ptr<AVFrame> other = decode_last_with_tail(filler);
           return !other || !same_luma(*plain, *other);
         });
}

// HEVC parses alike whatever its reference frames hold, so the last key frame is context enough.
std::shared_ptr<AVFrame> TruncationCheck::decode_last_with_tail(std::uint8_t filler) const {
  constexpr int kTailBytes = 256;
  constexpr std::int64_t kMark = std::int64_t{1} << 60;
  const std::string context = "checking the last frame";
  const CodecHandle decoder = open_decoder(stream_, context, [](AVCodecContext& settings) {
    settings.flags |= AV_CODEC_FLAG_OUTPUT_CORRUPT;
    settings.flags2 |= AV_CODEC_FLAG2_SHOW_ALL;
  });
  const PacketHandle longer = new_packet();
  checked(av_new_packet(longer.get(), last_->size + kTailBytes), context);
  std::fill_n(std::copy_n(last_->data, last_->size, longer->data), kTailBytes, filler);
  longer->pts = kMark;
  std::shared_ptr<AVFrame> marked;
  const auto decode = [&](const AVPacket* packet) {
    avcodec_send_packet(decoder.get(), packet);
    for (auto frame = new_frame(); avcodec_receive_frame(decoder.get(), frame.get()) == 0;
         frame = new_frame())
      if (frame->pts == kMark) marked = frame;
  };
  if (last_key_->size > 0) decode(last_key_.get());
  decode(longer.get());
  decode(nullptr);
  return marked;
}

}  // namespace felzen::media
