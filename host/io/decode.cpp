#include "host/io/decode.hpp"

#include <felzen/error.hpp>

#include "host/io/bands.hpp"
#include "host/io/orientation.hpp"
#include "host/io/rasters/raster.hpp"
#include "host/io/tiff_stack.hpp"

namespace felzen::io {
namespace {

using namespace std::string_view_literals;

using Decoder = Decoded (*)(const FileBytes&, const Request&);

struct Signature {
  std::string_view magic;
  Decoder decoder;
};

constexpr Signature kSignatures[] = {
    {kJpegMagic, decode_jpeg},
    {kPngMagic, decode_png},
    {"GIF8", decode_gif},
    {"BM", decode_bmp},
    {"\0\0\0\x0cjP  "sv, decode_jpeg2000},
    {kJpeg2000StreamMagic, decode_jpeg2000},
    {"PF\n", decode_with_opencv},
    {"Pf\n", decode_with_opencv},
    {"\x76\x2f\x31\x01"sv, decode_exr},  // NOLINT(modernize-raw-string-literal)
    {"#?RADIANCE", decode_with_opencv},
    {"#?RGBE", decode_with_opencv},
    {"\x59\xa6\x6a\x95", decode_with_opencv},  // Sun raster
};

Decoder decoder_for(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  for (const auto& [magic, decoder] : kSignatures) {
    if (bytes.starts_with(magic)) return decoder;
  }
  if (bytes.size() >= 12) {
    if (bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return decode_webp;
    if (bytes.substr(4, 4) == "ftyp") {
      throw Error("is HEIC, AVIF or video, which cannot be read as an image; convert it to PNG");
    }
  }
  if (is_pnm(bytes)) return decode_pnm;
  throw Error(
      "is not an image in a known format (JPEG, PNG, TIFF, WebP, GIF, BMP, PNM, PFM, JPEG 2000, "
      "EXR, HDR, VRT or .npy)");
}

// The start of a file still makes its decoder announce the image's size.
void measure(Decoder decoder, const FileReader& file, const Request& request) {
  constexpr std::size_t kRoomForHeaders = std::size_t{256} << 10;
  try {
    decoder(file.part(0, kRoomForHeaders), request);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is bound to find the file truncated.
  }
}

Decoded picked(Decoded decoded, const Request& request) {
  return {with_bands(std::move(decoded.image), request.bands), decoded.orientation};
}

Decoded decode_by_signature(const FileReader& file, const Request& request) {
  char first_bytes[16];
  const std::string_view start(first_bytes, file.copy(first_bytes, 0, sizeof first_bytes));
  if (is_tiff(start)) return decode_tiff(file, request);
  check_level(request.level, 1);
  if (start.starts_with(kNpyMagic)) return picked(decode_npy(file, request), request);
  const Decoder decoder = decoder_for(start);
  if (request.extent) request.extent->decoder_bytes = file.size();
  FileBytes bytes;
  try {
    bytes = file.whole();
  } catch (const OutOfMemory&) {
    measure(decoder, file, request);
    throw;
  }
  return picked(decoder(bytes, request), request);
}

}  // namespace

Image decode(const FileReader& file, const Request& request) {
  Decoded decoded = decode_by_signature(file, request);
  request.announce(decoded.image.view);
  return turn_upright(std::move(decoded.image), decoded.orientation);
}

Image decode(const FileBytes& file, const Request& request) {
  return decode(FileReader(file), request);
}

}  // namespace felzen::io
