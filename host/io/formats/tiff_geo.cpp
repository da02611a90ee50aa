#include "host/io/formats/tiff_geo.hpp"

#include <felzen/error.hpp>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <span>

namespace felzen::io {
namespace {

// Pixel scale, tie points, transformation, the keys' numbers and rational polynomial coefficients.
constexpr std::uint32_t kNumberTags[] = {33550, 33922, 34264, 34736, 50844};
constexpr std::uint32_t kKeysTag = 34735;
constexpr std::uint32_t kTextTag = 34737;
constexpr std::uint32_t kNodataTag = 42113;

// How libtiff passes these tags depends on its version, and on whether GDAL is in the process.
template <class Value>
std::span<const Value> read_tag(const TiffFile& file, std::uint32_t tag, TIFFDataType type) {
  const TIFFField* field = TIFFFindField(file.get(), tag, type);
  if (!field) return {};
  const Value* values = nullptr;
  std::uint32_t count = 0;
  if (!TIFFFieldPassCount(field)) {
    if (type == TIFF_ASCII && TIFFGetField(file.get(), tag, &values)) {
      count = std::strlen(reinterpret_cast<const char*>(values));
    }
  } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    TIFFGetField(file.get(), tag, &count, &values);
  } else {
    std::uint16_t short_count = 0;
    TIFFGetField(file.get(), tag, &short_count, &values);
    count = short_count;
  }
  return {values, count};
}

void write_tag(const TiffFile& file, std::uint32_t tag, TIFFDataType type, const void* values,
               std::uint32_t count) {
  if (count == 0) return;
  static char name[] = "GeoTIFF";
  const TIFFFieldInfo info{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM, 1, 1, name};
  if (!TIFFFindField(file.get(), tag, TIFF_ANY)) TIFFMergeFieldInfo(file.get(), &info, 1);
  const TIFFField* field = TIFFFindField(file.get(), tag, TIFF_ANY);
  file.check(field && (TIFFFieldPassCount(field) ? TIFFSetField(file.get(), tag, count, values)
                                                 : TIFFSetField(file.get(), tag, values)));
}

void write_text(const TiffFile& file, std::uint32_t tag, const std::string& text) {
  if (!text.empty()) write_tag(file, tag, TIFF_ASCII, text.c_str(), text.size() + 1);
}

}  // namespace

std::string read_text_tag(const TiffFile& file, std::uint32_t tag) {
  const auto text = read_tag<char>(file, tag, TIFF_ASCII);
  return {text.begin(), std::ranges::find(text, '\0')};
}

std::shared_ptr<const GeoTags> read_georeferencing(const TiffFile& file) {
  GeoTags tags;
  for (const std::uint32_t tag : kNumberTags) {
    const auto numbers = read_tag<double>(file, tag, TIFF_DOUBLE);
    if (!numbers.empty()) tags.numbers[tag].assign(numbers.begin(), numbers.end());
  }
  const auto keys = read_tag<std::uint16_t>(file, kKeysTag, TIFF_SHORT);
  tags.keys.assign(keys.begin(), keys.end());
  tags.text = read_text_tag(file, kTextTag);
  return tags == GeoTags{} ? nullptr : std::make_shared<const GeoTags>(std::move(tags));
}

std::shared_ptr<const GeoTags> georeferencing_of(const std::string& tiff) {
  const FileBytes bytes{allocate(tiff.size()), tiff.size()};
  std::ranges::copy(tiff, bytes.buffer.get());
  const FileReader file(bytes);
  return read_georeferencing(TiffFile(file));
}

std::optional<double> read_nodata(const TiffFile& file) {
  std::string text = read_text_tag(file, kNodataTag);
  text.erase(0, text.find_first_not_of(" +"));
  if (text.empty()) return std::nullopt;
  // Some writers follow their locale.
  std::ranges::replace(text, ',', '.');
  double nodata = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), nodata).ec != std::errc()) {
    throw Error("the nodata value '" + text + "' is not a number");
  }
  return nodata;
}

void set_label_tags(const TiffFile& file, int width, int height, const GeoTags* georeferencing) {
  const auto set = [&](std::uint32_t tag, int value) {
    file.check(TIFFSetField(file.get(), tag, value));
  };
  set(TIFFTAG_IMAGEWIDTH, width);
  set(TIFFTAG_IMAGELENGTH, height);
  set(TIFFTAG_SAMPLESPERPIXEL, 1);
  set(TIFFTAG_BITSPERSAMPLE, 32);
  set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  write_text(file, kNodataTag, std::to_string(kMaskedLabel));
  if (!georeferencing) return;
  for (const auto& [tag, numbers] : georeferencing->numbers) {
    write_tag(file, tag, TIFF_DOUBLE, numbers.data(), numbers.size());
  }
  write_tag(file, kKeysTag, TIFF_SHORT, georeferencing->keys.data(), georeferencing->keys.size());
  write_text(file, kTextTag, georeferencing->text);
}

}  // namespace felzen::io
