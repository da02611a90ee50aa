#include "host/media/frame_image.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/io/pixels.hpp"
#include "host/media/tone_map.hpp"

namespace felzen::media {
namespace {

io::Image new_image(const AVFrame& frame, int channels, SampleType type, const Allocate& allocate) {
  constexpr int kSpareBytes = 64;
  io::Image image{{nullptr, frame.width, frame.height, channels, type}};
  image.pixels = allocate(
      image.view.packed_strides().pixel * padded_width(frame.width) * frame.height + kSpareBytes);
  image.view.data = image.pixels.get();
  return image;
}

void convert_into(const io::Image& image, AVPixelFormat format, const AVFrame& frame,
                  Converter& converter) {
  const Strides packed = image.view.packed_strides();
  std::uint8_t* const planes[4] = {image.pixels.get()};
  const int pitches[4] = {int(packed.pixel * padded_width(frame.width))};
  converter.convert(frame, {frame.width, frame.height, format, frame.colorspace}, planes, pitches);
  // Packed rows go to the device in one copy.
  for (std::ptrdiff_t y = 1; pitches[0] != packed.row && y < frame.height; ++y)
    std::memmove(planes[0] + y * packed.row, planes[0] + y * pitches[0], packed.row);
}

// swscale would clip floats, and stretch integers to 16 bits.
template <class Word, class Decode>
void copy_samples(const io::Image& image, const AVFrame& frame, const Decode& decode) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
  const bool big_endian = layout.flags & AV_PIX_FMT_FLAG_BE;
  const std::ptrdiff_t channels = image.view.channels;
  auto* row = reinterpret_cast<decltype(decode(Word{}))*>(image.pixels.get());
  for (std::ptrdiff_t y = 0; y < frame.height; ++y, row += channels * frame.width) {
    for (int c = 0; c < channels; ++c) {
      const AVComponentDescriptor part = layout.comp[c];
      const std::uint8_t* from = frame.data[part.plane] + y * frame.linesize[part.plane];
      for (int x = 0; x < frame.width; ++x) {
        Word word;
        std::memcpy(&word, from + x * part.step + part.offset, sizeof word);
        if (big_endian) word = __builtin_bswap32(word) >> (32 - 8 * sizeof word);
        row[x * channels + c] = decode(Word(word >> part.shift));
      }
    }
  }
}

// Whether each sample is a grey or RGB value in a word of its own.
bool has_deep_samples(const AVPixFmtDescriptor& layout, int colours) {
  const AVComponentDescriptor& first = layout.comp[0];
  if (colours == 3 && !(layout.flags & AV_PIX_FMT_FLAG_RGB)) return false;
  if (layout.flags & AV_PIX_FMT_FLAG_FLOAT) return true;
  return first.depth > 8 && first.depth <= 16 &&
         (layout.flags & AV_PIX_FMT_FLAG_PLANAR || first.step >= 2 * colours);
}

io::Image deep_image(const AVFrame& frame, int colours, int significant_bits,
                     const Allocate& allocate) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
  const int depth = layout.comp[0].depth;
  const bool floats = layout.flags & AV_PIX_FMT_FLAG_FLOAT;
  io::Image image = new_image(frame, colours, floats ? SampleType::f32 : SampleType::u16, allocate);
  if (floats && depth == 16) {
    copy_samples<std::uint16_t>(image, frame, io::half_to_float);
  } else if (floats) {
    copy_samples<std::uint32_t>(image, frame,
                                [](std::uint32_t word) { return std::bit_cast<float>(word); });
  } else {
    // A decoder that has no format of the stream's depth fills a deeper one from the top.
    const int bits = significant_bits > 8 ? std::min(significant_bits, depth) : depth;
    copy_samples<std::uint16_t>(
        image, frame, [&](std::uint16_t word) { return std::uint16_t(word >> (depth - bits)); });
    // Sixteen bits declare nothing: cameras put 10 to 14 in them.
    if (bits < 16) image.view.range = ValueRange::between(0, (1 << bits) - 1);
  }
  return image;
}

}  // namespace

io::Image to_image(const AVFrame& frame, int significant_bits, Converter& converter,
                   const Allocate& allocate) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(AVPixelFormat(frame.format));
  const int colours = colours_of(AVPixelFormat(frame.format));
  if (is_hdr(frame)) {
    io::Image image = new_image(frame, 3, SampleType::u8, allocate);
    tone_map(frame, converter, image.pixels.get());
    return image;
  }
  if (has_deep_samples(layout, colours))
    return deep_image(frame, colours, significant_bits, allocate);
  const bool deep_mosaic = layout.flags & AV_PIX_FMT_FLAG_BAYER && layout.comp[0].step == 2;
  io::Image image =
      new_image(frame, colours, deep_mosaic ? SampleType::u16 : SampleType::u8, allocate);
  const AVPixelFormat rgb = deep_mosaic ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
  convert_into(image, colours == 1 ? AV_PIX_FMT_GRAY8 : rgb, frame, converter);
  return image;
}

}  // namespace felzen::media
