#include "host/io/formats/tiff_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "host/io/formats/decoder.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

struct StoredType {
  int format;
  int least_bits;
  int most_bits;
  SampleType type;
};

constexpr StoredType kStoredTypes[] = {
    {SAMPLEFORMAT_UINT, 1, 8, SampleType::u8},      {SAMPLEFORMAT_UINT, 9, 16, SampleType::u16},
    {SAMPLEFORMAT_UINT, 32, 32, SampleType::u32},   {SAMPLEFORMAT_UINT, 64, 64, SampleType::i64},
    {SAMPLEFORMAT_INT, 8, 8, SampleType::i8},       {SAMPLEFORMAT_INT, 16, 16, SampleType::i16},
    {SAMPLEFORMAT_INT, 32, 32, SampleType::i32},    {SAMPLEFORMAT_INT, 64, 64, SampleType::i64},
    {SAMPLEFORMAT_IEEEFP, 16, 16, SampleType::f32}, {SAMPLEFORMAT_IEEEFP, 32, 32, SampleType::f32},
    {SAMPLEFORMAT_IEEEFP, 64, 64, SampleType::f64}};

SampleType sample_type(int format, int bits) {
  if (format == SAMPLEFORMAT_VOID) format = SAMPLEFORMAT_UINT;
  if (format > SAMPLEFORMAT_VOID) throw Error("complex TIFF samples are not supported");
  for (const StoredType& stored : kStoredTypes) {
    if (stored.format == format && bits >= stored.least_bits && bits <= stored.most_bits) {
      return stored.type;
    }
  }
  throw Error(fmt::format("{}-bit TIFF samples of this type are not supported", bits));
}

double greatest_ratio(int compression) {
  switch (compression) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return kDeflateRatio;
    case COMPRESSION_LZW:
      return 4096;
    default:
      return std::numeric_limits<double>::infinity();
  }
}

/// How a directory is cut into strips or tiles, both called blocks here.
struct Blocks {
  bool tiled = false;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t across = 0;
  std::int64_t per_plane = 0;
  std::int64_t count = 0;
  std::int64_t row_bytes = 0;
  int channels = 1;
  int bits = 0;
  std::int64_t image_height = 0;
  Rows wanted{};

  std::int64_t top(std::int64_t block) const { return block % per_plane / across * height; }
  /// Those that hold the wanted rows.
  std::vector<std::int64_t> listed() const {
    std::vector<std::int64_t> blocks;
    const std::int64_t end = (wanted.top + wanted.count + height - 1) / height * across;
    for (std::int64_t plane = 0; plane < count; plane += per_plane)
      for (std::int64_t i = wanted.top / height * across; i < end; ++i) blocks.push_back(plane + i);
    return blocks;
  }
};

// Checks the shape against the limits, and each block against the file.
Blocks checked_blocks(const TiffFile& file, const ImageView& shape, int top, bool sparse) {
  TIFF* tiff = file.get();
  const auto compression = file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (!TIFFIsCODECConfigured(compression)) {
    throw Error(fmt::format("TIFF compression {} is not supported", compression));
  }
  Blocks blocks{.tiled = TIFFIsTiled(tiff) != 0,
                .image_height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                .wanted = {top, shape.height}};
  if (blocks.tiled) {
    blocks.width = file.field<std::uint32_t>(TIFFTAG_TILEWIDTH);
    blocks.height = file.field<std::uint32_t>(TIFFTAG_TILELENGTH);
    blocks.row_bytes = TIFFTileRowSize(tiff);
    blocks.count = TIFFNumberOfTiles(tiff);
  } else {
    blocks.width = shape.width;
    blocks.height = std::min<std::int64_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                           blocks.image_height);
    blocks.row_bytes = TIFFScanlineSize(tiff);
    blocks.count = TIFFNumberOfStrips(tiff);
  }
  checked_shape(blocks.width, blocks.height, 1, shape.type);
  blocks.across = (shape.width + blocks.width - 1) / blocks.width;
  blocks.per_plane = blocks.across * ((blocks.image_height + blocks.height - 1) / blocks.height);
  const bool planar = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  blocks.channels = planar ? 1 : file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  blocks.bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);

  for (const std::int64_t i : blocks.listed()) {
    const std::uint64_t size = TIFFGetStrileByteCount(tiff, i);
    if (size == 0 && sparse) continue;
    const double bytes =
        std::min(blocks.height, blocks.image_height - blocks.top(i)) * blocks.row_bytes;
    const std::uint64_t offset = std::min<std::uint64_t>(TIFFGetStrileOffset(tiff, i), file.size());
    check_file_can_hold(shape, std::max(1.0, bytes / greatest_ratio(compression)),
                        std::min<std::uint64_t>(size, file.size() - offset));
  }
  return blocks;
}

ImageView shape_of(const TiffFile& file, int channels, SampleType type,
                   std::optional<Rows> rows = {}) {
  return checked_shape(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                       rows ? rows->count : file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                       channels, type);
}

template <class Sample>
Sample stored_sample(const std::uint8_t* row, std::int64_t index, int bits) {
  if (bits == 8 * sizeof(Sample)) return reinterpret_cast<const Sample*>(row)[index];
  if constexpr (std::is_floating_point_v<Sample>) {
    return half_to_float(reinterpret_cast<const std::uint16_t*>(row)[index]);
  } else {
    // Other depths are packed from the most significant bit.
    const std::int64_t end = (index + 1) * bits;
    std::uint32_t window = 0;
    for (std::int64_t i = index * bits / 8; i * 8 < end; ++i) window = window << 8 | row[i];
    return window >> (-end & 7) & ((1U << bits) - 1);
  }
}

template <class Sample>
Sample nearest_sample(double value) {
  using Limits = std::numeric_limits<Sample>;
  const bool fits = value >= Limits::lowest() && value < static_cast<double>(Limits::max()) + 1;
  return fits || !Limits::is_integer ? static_cast<Sample>(value) : Sample{};
}

// libtiff does not show what its JPEG codec left over, so each block is decoded again, as a file.
void check_jpeg_blocks(const TiffFile& file, const Blocks& blocks) {
  constexpr std::uint32_t kMarkerBytes = 2;
  if (!file.has_surplus_jpeg_data() ||
      file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
    return;
  std::uint32_t table_bytes = 0;
  const std::uint8_t* tables = nullptr;
  TIFFGetField(file.get(), TIFFTAG_JPEGTABLES, &table_bytes, &tables);
  // The shared tables, less their end marker, take the place of a block's start marker.
  const std::size_t start = std::max(table_bytes, 2 * kMarkerBytes) - 2 * kMarkerBytes;
  const auto read = blocks.tiled ? TIFFReadRawTile : TIFFReadRawStrip;
  for (const std::int64_t i : blocks.listed()) {
    const std::size_t size =
        std::min<std::size_t>(TIFFGetStrileByteCount(file.get(), i), file.size());
    if (size < kMarkerBytes) continue;
    const FileBytes jpeg{allocate(start + size), start + size};
    file.check(read(file.get(), i, jpeg.buffer.get() + start, size) >= 0);
    if (start > 0) std::copy_n(tables, start + kMarkerBytes, jpeg.buffer.get());
    decode_jpeg(jpeg, {});
  }
}

template <class Sample>
void read_blocks(const TiffFile& file, const Blocks& blocks, double sparse_value, Image& image) {
  const ImageView& view = image.view;
  const bool verbatim = blocks.channels == view.channels && blocks.bits == 8 * sizeof(Sample);
  const auto read = blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  const Buffer scratch = allocate(blocks.row_bytes * blocks.height);
  for (const std::int64_t i : blocks.listed()) {
    const std::int64_t top = blocks.top(i) - blocks.wanted.top;
    const std::int64_t skipped = std::max<std::int64_t>(-top, 0);
    const std::int64_t left = i % blocks.across * blocks.width;
    const std::int64_t rows = std::min(blocks.height, view.height - top);
    const std::int64_t count = std::min(blocks.width, view.width - left) * blocks.channels;
    Sample* corner = &samples_of<Sample>(
        image)[((top + skipped) * view.width + left) * view.channels + i / blocks.per_plane];
    const bool absent = TIFFGetStrileByteCount(file.get(), i) == 0;
    if (!absent) {
      const bool direct = verbatim && !blocks.tiled && skipped == 0;
      const std::int64_t bytes = (blocks.tiled ? blocks.height : rows) * blocks.row_bytes;
      void* to = direct ? static_cast<void*>(corner) : scratch.get();
      file.check_pixels(read(file.get(), i, to, bytes) == bytes);
      if (direct) continue;
    }
    const std::int64_t step = view.channels / blocks.channels;
    for (std::int64_t y = skipped; y < rows; ++y) {
      const std::uint8_t* from = scratch.get() + y * blocks.row_bytes;
      Sample* to = corner + (y - skipped) * view.width * view.channels;
      if (verbatim && !absent) {
        std::memcpy(to, from, count * sizeof(Sample));
        continue;
      }
      for (std::int64_t x = 0; x < count; ++x) {
        to[x * step] = absent ? nearest_sample<Sample>(sparse_value)
                              : stored_sample<Sample>(from, x, blocks.bits);
      }
    }
  }
}

}  // namespace

Image read_tiff_samples(const TiffFile& file, std::optional<double> sparse_value,
                        const Request& request) {
  const auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const ImageView shape =
      shape_of(file, file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
               sample_type(format, file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)), request.rows);
  const Blocks blocks =
      checked_blocks(file, shape, request.rows ? request.rows->top : 0, sparse_value.has_value());
  request.announce(shape);
  Image image = allocate_image(shape);
  visit_sample_type(shape.type, [&]<class Sample>(Sample) {
    read_blocks<Sample>(file, blocks, sparse_value.value_or(0), image);
  });
  check_jpeg_blocks(file, blocks);
  if (shape.type == SampleType::i64 && format != SAMPLEFORMAT_INT) check_fits_signed(image.view);
  return image;
}

Image read_tiff_as_rgb(const TiffFile& file, const Request& request) {
  char reason[1024];
  if (!TIFFRGBAImageOK(file.get(), reason)) {
    throw Error(std::string("this kind of TIFF is not supported: ") + reason);
  }
  const ImageView shape = shape_of(file, 4, SampleType::u8);
  const Blocks blocks = checked_blocks(file, shape, 0, false);
  request.announce(shape);
  Image image = allocate_image(shape);
  // Asking for the file's own orientation keeps the rows as stored.
  file.check_pixels(TIFFReadRGBAImageOriented(file.get(), shape.width, shape.height,
                                              reinterpret_cast<std::uint32_t*>(image.pixels.get()),
                                              file.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1));
  check_jpeg_blocks(file, blocks);
  image.view.strides = shape.packed_strides();
  image.view.channels = 3;
  return image;
}

}  // namespace felzen::io
