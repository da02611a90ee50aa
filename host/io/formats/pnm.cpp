// PBM, PGM, PPM and PAM. OpenCV reports neither their white level nor their further images.

#include <algorithm>
#include <charconv>
#include <vector>

#include "host/io/formats/decoder.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

constexpr std::string_view kSpace = " \t\n\v\f\r";
constexpr const char* kTruncated = "the PNM file is truncated";

struct Header {
  ImageView shape;
  std::uint32_t white = 1;
  bool plain = false;   ///< Samples are decimal text.
  bool bitmap = false;  ///< One bit per pixel, and 1 is black.

  std::size_t binary_row_bytes() const {
    return bitmap ? (shape.width + 7) / 8 : shape.packed_strides().row;
  }
};

class Parser {
 public:
  explicit Parser(std::string_view file) : unread_(file) {}

  bool at_image() {
    skip_space();
    return is_pnm(unread_);
  }

  Header header(const Request& request) {
    const char kind = take(2)[1];
    Header header{.shape = {}, .plain = kind <= '3', .bitmap = kind == '1' || kind == '4'};
    if (kind == '7') {
      read_pam_fields(header);
    } else {
      const std::uint32_t width = number();
      header.shape =
          checked_shape(width, number(), kind == '3' || kind == '6' ? 3 : 1, SampleType::u8);
      if (!header.bitmap) header.white = number();
    }
    if (header.white < 1 || header.white > 65535) throw Error("PNM maxval must be 1 to 65535");
    ImageView& shape = header.shape;
    if (header.white > 255) shape.type = SampleType::u16;
    request.announce(shape);
    const std::size_t raster = header.binary_row_bytes() * shape.height;
    // A header written in text mode ends in CR LF; the raster's size tells that from a first
    // sample.
    take(unread_.starts_with("\r\n") && unread_.size() == raster + 2 ? 2 : 1);
    check_file_can_hold(shape, header.plain ? shape.pixels() * shape.channels : raster,
                        unread_.size());
    return header;
  }

  void skip_raster(const Header& header) {
    if (header.plain) {
      for (auto n = header.shape.pixels() * header.shape.channels; n > 0; --n) plain_sample(header);
    } else {
      take(header.binary_row_bytes() * header.shape.height);
    }
  }

  template <class Sample>
  void read_raster(const Header& header, std::span<Sample> samples) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(unread_.data());
    const std::size_t width = header.shape.width;
    std::uint32_t greatest = 0;
    const auto fill = [&](const auto& sample_at) {
      for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::uint32_t value = sample_at(i);
        greatest = std::max(greatest, value);
        samples[i] = value;
      }
    };
    if (header.plain) {
      fill([&](std::size_t) { return plain_sample(header); });
    } else if (header.bitmap) {
      fill([&](std::size_t i) {
        const std::size_t x = i % width;
        return ~bytes[i / width * header.binary_row_bytes() + x / 8] >> (7 - x % 8) & 1;
      });
    } else {
      fill([bytes](std::size_t i) {
        return sizeof(Sample) == 1 ? bytes[i] : bytes[2 * i] << 8 | bytes[2 * i + 1];
      });
    }
    if (greatest > header.white) throw Error("the PNM file is corrupt: a sample is above maxval");
  }

 private:
  void read_pam_fields(Header& header) {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 0;
    bool alpha = false;
    for (std::string_view key = word(); key != "ENDHDR"; key = word()) {
      if (key == "WIDTH") width = number();
      if (key == "HEIGHT") height = number();
      if (key == "DEPTH") channels = number();
      if (key == "MAXVAL") header.white = number();
      if (key == "TUPLTYPE") alpha = word().ends_with("_ALPHA");
    }
    header.shape = checked_shape(width, height, channels, SampleType::u8);
    header.shape.alpha = alpha && channels > 1;
  }

  std::string_view take(std::size_t size) {
    if (size > unread_.size()) throw Error(kTruncated);
    const std::string_view taken = unread_.substr(0, size);
    unread_.remove_prefix(size);
    return taken;
  }

  std::string_view take_until(std::size_t end) { return take(std::min(end, unread_.size())); }

  void skip_space() {
    take_until(unread_.find_first_not_of(kSpace));
    while (unread_.starts_with('#')) {
      take_until(unread_.find_first_of("\r\n"));
      take_until(unread_.find_first_not_of(kSpace));
    }
  }

  std::string_view word() {
    skip_space();
    if (unread_.empty()) throw Error(kTruncated);
    return take_until(unread_.find_first_of(kSpace));
  }

  std::uint32_t number() {
    skip_space();
    if (unread_.empty()) throw Error(kTruncated);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(unread_.begin(), unread_.end(), value);
    if (error != std::errc()) throw Error("the PNM file is corrupt: a number is missing");
    take(end - unread_.begin());
    return value;
  }

  std::uint32_t plain_sample(const Header& header) {
    if (!header.bitmap) return number();
    skip_space();
    return '1' - take(1)[0];
  }

  std::string_view unread_;
};

}  // namespace

bool is_pnm(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '7' &&
         (bytes[2] == '#' || kSpace.contains(bytes[2]));
}

Decoded decode_pnm(const FileBytes& file, const Request& request) {
  std::vector<Parser> pages;
  for (Parser parser(file.text()); parser.at_image(); parser.skip_raster(parser.header(request))) {
    pages.push_back(parser);
  }
  Parser parser = pages[choose_page(request, pages.size(), "images")];
  const Header header = parser.header(request);
  Image image = allocate_image(header.shape);
  if (header.shape.type == SampleType::u8) {
    parser.read_raster(header, samples_of<std::uint8_t>(image));
  } else {
    parser.read_raster(header, samples_of<std::uint16_t>(image));
  }
  if (request.purpose != Purpose::labels) set_white_level(image, header.white);
  return {image};
}

}  // namespace felzen::io
