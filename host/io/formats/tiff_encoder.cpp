#include <algorithm>

#include "host/io/formats/encoder.hpp"
#include "host/io/formats/label_deflater.hpp"
#include "host/io/formats/tiff_file.hpp"
#include "host/io/formats/tiff_geo.hpp"

namespace felzen::io {

std::string encode_label_tiff(ConstLabelView labels, const GeoTags* georeferencing) {
  // Below this, even labels that do not compress stay within 32-bit offsets.
  constexpr std::int64_t kBigTiffPixels = 900'000'000;
  constexpr int kStripPixels = 64 << 10;
  const int strip_rows = std::clamp(kStripPixels / labels.width, 1, labels.height);

  std::string output;
  {
    const TiffFile file(output, labels.pixels() >= kBigTiffPixels);
    const auto set = [&](std::uint32_t tag, int value) {
      file.check(TIFFSetField(file.get(), tag, value));
    };
    set(TIFFTAG_IMAGEWIDTH, labels.width);
    set(TIFFTAG_IMAGELENGTH, labels.height);
    set(TIFFTAG_SAMPLESPERPIXEL, 1);
    set(TIFFTAG_BITSPERSAMPLE, 32);
    set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, strip_rows);
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    write_geo_tags(file, georeferencing, kMaskedLabel);
    for (std::int64_t top = 0; top < labels.height; top += strip_rows) {
      LabelDeflater deflater(labels.width * sizeof(std::int32_t), sizeof(std::int32_t));
      for (auto y = top; y < top + strip_rows && y < labels.height; ++y) {
        deflater.add_row(reinterpret_cast<const std::uint8_t*>(labels.data + y * labels.width));
      }
      std::string strip = deflater.finish();
      file.check(TIFFWriteRawStrip(file.get(), top / strip_rows, strip.data(), strip.size()) >= 0);
    }
    file.check(TIFFFlush(file.get()));
  }
  return output;
}

}  // namespace felzen::io
