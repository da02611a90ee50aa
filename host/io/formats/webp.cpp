#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>

#include "host/io/formats/decoder.hpp"
#include "host/io/orientation.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

constexpr const char* kCorrupt = "the WebP file is truncated or corrupt";

void play_to_frame(const WebPData& data, std::size_t page, Image& image) {
  const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> player(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  std::uint8_t* rgba = nullptr;
  int time = 0;
  for (std::size_t i = 0; i <= page; ++i) {
    if (!player || !WebPAnimDecoderGetNext(player.get(), &rgba, &time)) throw Error(kCorrupt);
  }
  std::copy_n(rgba, image.view.pixels() * 4, image.pixels.get());
}

int orientation_of(const WebPDemuxer* container) {
  WebPChunkIterator exif;
  if (!WebPDemuxGetChunk(container, "EXIF", 1, &exif)) return 1;
  const int orientation =
      exif_orientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
  WebPDemuxReleaseChunkIterator(&exif);
  return orientation;
}

}  // namespace

Decoded decode_webp(const FileBytes& file, const Request& request) {
  const WebPData data{file.buffer.get(), file.size};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> container(WebPDemux(&data),
                                                                       WebPDemuxDelete);
  WebPBitstreamFeatures features;
  if (!container || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) {
    throw Error(kCorrupt);
  }
  const std::size_t page =
      choose_page(request, WebPDemuxGetI(container.get(), WEBP_FF_FRAME_COUNT), "frames");
  const bool alpha = features.has_alpha || features.has_animation;
  ImageView shape = checked_shape(features.width, features.height, alpha ? 4 : 3, SampleType::u8);
  request.announce(shape);
  shape.alpha = alpha;
  Image image = allocate_image(shape);
  if (features.has_animation) {
    play_to_frame(data, page, image);
  } else {
    const auto decode_into = alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    const std::ptrdiff_t stride = shape.packed_strides().row;
    if (!decode_into(data.bytes, data.size, image.pixels.get(), stride * shape.height, stride)) {
      throw Error(kCorrupt);
    }
  }
  return {image, orientation_of(container.get())};
}

}  // namespace felzen::io
