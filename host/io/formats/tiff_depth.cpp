#include "host/io/formats/tiff_depth.hpp"

#include <bit>
#include <charconv>

#include "host/io/formats/tiff_geo.hpp"

namespace felzen::io {
namespace {

constexpr std::uint32_t kMicroManagerTag = 51123;

// The number after each `key` in XML or JSON, or 0 unless they all agree.
int number_after(std::string_view text, std::string_view key) {
  int agreed = 0;
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at)) {
    at = text.find_first_not_of("=:\"' ", at + key.size());
    int number = 0;
    if (at != std::string_view::npos) std::from_chars(text.data() + at, text.end(), number);
    if (number == 0 || (agreed != 0 && number != agreed)) return 0;
    agreed = number;
  }
  return agreed;
}

// The tags may also hold the image's own greatest sample, which says nothing of the depth.
int bits_of_greatest(double greatest) {
  const auto white = greatest > 0 && greatest < 65535 ? unsigned(greatest) : 0U;
  return white == greatest && std::has_single_bit(white + 1) ? std::bit_width(white) : 0;
}

}  // namespace

int ome_significant_bits(const TiffFile& file) {
  const std::string_view text = file.description();
  if (!text.contains("openmicroscopy.org")) return 0;
  return number_after(text, " SignificantBits");
}

int tagged_significant_bits(const TiffFile& file) {
  if (const int bits = number_after(read_text_tag(file, kMicroManagerTag), "\"BitDepth\""))
    return bits;
  std::uint16_t greatest = 0;
  double greatest_of_any_type = 0;
  TIFFGetField(file.get(), TIFFTAG_MAXSAMPLEVALUE, &greatest);
  TIFFGetField(file.get(), TIFFTAG_SMAXSAMPLEVALUE, &greatest_of_any_type);
  return bits_of_greatest(greatest != 0 ? greatest : greatest_of_any_type);
}

}  // namespace felzen::io
