#include "host/io/label_stream.hpp"

#include <algorithm>

#include "host/io/formats/encoder.hpp"
#include "host/io/formats/label_deflater.hpp"
#include "host/io/formats/tiff_geo.hpp"
#include "host/io/write_labels.hpp"

namespace felzen::io {

LabelStream::LabelStream(AtomicFile& file, int width, int height, const GeoTags* georeferencing)
    : file_(file), rows_left_(height) {
  if (label_format(file.path()) == LabelFormat::npy) {
    const std::string header = encode_npy_header("<i4", {height, width});
    file.write(std::as_bytes(std::span(header)));
    return;
  }
  mark_sidecars_obsolete(file);
  naming_file(file.path(), [&] {
    tiff_ = std::make_unique<TiffFile>(file.descriptor());
    set_label_tags(*tiff_, width, height, georeferencing);
    tiff_->check(TIFFSetField(tiff_->get(), TIFFTAG_TILEWIDTH, kRows) &&
                 TIFFSetField(tiff_->get(), TIFFTAG_TILELENGTH, kRows));
  });
}

LabelStream::~LabelStream() = default;

void LabelStream::add(const ConstLabelView& rows) {
  rows_left_ -= rows.height;
  if (!tiff_) file_.write(std::as_bytes(std::span(rows.data, rows.pixels())));
  std::vector<std::int32_t> tile(std::size_t{kRows} * kRows);
  naming_file(file_.path(), [&] {
    for (int left = 0; tiff_ && left < rows.width; left += kRows) {
      LabelDeflater deflater(kRows * sizeof tile[0], sizeof tile[0]);
      for (std::size_t y = 0; y < kRows; ++y) {
        if (y < std::size_t(rows.height))
          std::copy_n(rows.data + y * rows.width + left, std::min(kRows, rows.width - left),
                      &tile[y * kRows]);
        deflater.add_row(reinterpret_cast<const std::uint8_t*>(&tile[y * kRows]));
      }
      std::string packed = deflater.finish();
      tiff_->check(TIFFWriteRawTile(tiff_->get(), tiles_++, packed.data(), std::ssize(packed)) >=
                   0);
    }
    if (tiff_ && rows_left_ == 0) tiff_->check(TIFFFlush(tiff_->get()));
  });
  if (rows_left_ > 0) return;
  tiff_.reset();
  file_.finish();
}

}  // namespace felzen::io
