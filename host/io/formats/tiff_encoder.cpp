#include <algorithm>

#include "host/io/formats/encoder.hpp"
#include "host/io/formats/label_deflater.hpp"
#include "host/io/formats/tiff_file.hpp"
#include "host/io/formats/tiff_geo.hpp"

namespace felzen::io {

namespace {

void write_page(const TiffFile& file, ConstLabelView labels, const GeoTags* georeferencing) {
  constexpr int kStripPixels = 64 << 10;
  const int strip_rows = std::clamp(kStripPixels / labels.width, 1, labels.height);
  set_label_tags(file, labels.width, labels.height, georeferencing);
  file.check(TIFFSetField(file.get(), TIFFTAG_ROWSPERSTRIP, strip_rows));
  for (std::int64_t top = 0; top < labels.height; top += strip_rows) {
    LabelDeflater deflater(labels.width * sizeof(std::int32_t), sizeof(std::int32_t));
    for (auto y = top; y < top + strip_rows && y < labels.height; ++y) {
      deflater.add_row(reinterpret_cast<const std::uint8_t*>(labels.data + y * labels.width));
    }
    std::string strip = deflater.finish();
    file.check(TIFFWriteRawStrip(file.get(), top / strip_rows, strip.data(), strip.size()) >= 0);
  }
  file.check(TIFFWriteDirectory(file.get()));
}

}  // namespace

std::string encode_label_tiff(ConstLabelView labels, const GeoTags* georeferencing, int pages) {
  // Below this, even labels that do not compress stay within 32-bit offsets.
  constexpr std::int64_t kBigTiffPixels = 900'000'000;
  std::string output;
  {
    const TiffFile file(output, labels.pixels() >= kBigTiffPixels);
    labels.height /= pages;
    for (int page = 0; page < pages; ++page, labels.data += labels.pixels())
      write_page(file, labels, georeferencing);
  }
  return output;
}

}  // namespace felzen::io
