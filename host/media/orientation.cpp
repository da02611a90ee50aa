#include "host/media/orientation.hpp"

#include <cstdlib>

namespace felzen::media {
namespace {

io::Turn turn_of_matrix(const void* matrix) {
  // A stored point (p, q) shows at (m[0] p + m[3] q, m[1] p + m[4] q).
  const auto* m = static_cast<const std::int32_t*>(matrix);
  const bool transposed = std::abs(m[1]) > std::abs(m[0]);
  return {transposed, m[transposed ? 1 : 0] < 0, m[transposed ? 3 : 4] < 0};
}

io::Turn turn_of_stream(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const void* matrix = side ? side->data : nullptr;
#else
  const void* matrix = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  return matrix ? turn_of_matrix(matrix) : io::Turn{};
}

std::optional<io::Turn> turn_of_frame(const AVFrame& frame) {
  const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  std::optional<io::Turn> turn;
  if (side) turn = turn_of_matrix(side->data);
#if LIBAVCODEC_VERSION_MAJOR < 59
  // FFmpeg 4 turns an SEI message's quarter turns the wrong way, and leaves EXIF as text.
  if (turn && turn->transposed && turn->reverse_x != turn->reverse_y)
    std::swap(turn->reverse_x, turn->reverse_y);
  if (const AVDictionaryEntry* exif = av_dict_get(frame.metadata, "Orientation", nullptr, 0)) {
    const long code = std::strtol(exif->value, nullptr, 10);
    if (code >= 1 && code <= 8) turn = io::Turn::of_exif(int(code));
  }
#endif
  return turn;
}

}  // namespace

Orientation::Orientation(const AVStream& stream)
    : of_container_(turn_of_stream(stream)),
      current_(of_container_),
      independent_frames_(stream.codecpar->codec_id != AV_CODEC_ID_H264 &&
                          stream.codecpar->codec_id != AV_CODEC_ID_HEVC) {}

io::Turn Orientation::of(const AVFrame& frame) {
  // An SEI message is often given once for a whole stream.
  current_ = turn_of_frame(frame).value_or(independent_frames_ ? of_container_ : current_);
  return current_;
}

}  // namespace felzen::media
