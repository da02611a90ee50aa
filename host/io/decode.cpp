#include "host/io/decode.hpp"

#include <felzen/error.hpp>

#include "host/io/orientation.hpp"

namespace felzen::io {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view magic;
  Decoded (*decoder)(const FileBytes&, const Request&);
};

constexpr Signature kSignatures[] = {
    {kJpegMagic, decode_jpeg},
    {kPngMagic, decode_png},
    {"II*\0"sv, decode_tiff},
    {"MM\0*"sv, decode_tiff},
    {"II+\0"sv, decode_tiff},
    {"MM\0+"sv, decode_tiff},
    {kNpyMagic, decode_npy},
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

Decoded decode_by_signature(const FileBytes& file, const Request& request) {
  const std::string_view bytes = file.text();
  if (bytes.empty()) throw Error("the file is empty");
  for (const auto& [magic, decoder] : kSignatures) {
    if (bytes.starts_with(magic)) return decoder(file, request);
  }
  if (bytes.size() >= 12) {
    if (bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") {
      return decode_webp(file, request);
    }
    if (bytes.substr(4, 4) == "ftyp") {
      throw Error("is HEIC, AVIF or video, which cannot be read as an image; convert it to PNG");
    }
  }
  if (is_pnm(bytes)) return decode_pnm(file, request);
  throw Error(
      "is not an image in a known format (JPEG, PNG, TIFF, WebP, GIF, BMP, PNM, PFM, JPEG 2000, "
      "EXR, HDR or .npy)");
}

}  // namespace

Image decode(const FileBytes& file, const Request& request) {
  Decoded decoded = decode_by_signature(file, request);
  return turn_upright(std::move(decoded.image), decoded.orientation);
}

}  // namespace felzen::io
