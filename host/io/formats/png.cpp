#include "host/io/formats/png.hpp"

#include <png.h>

#include <algorithm>
#include <cstring>

#include "host/io/formats/declared_depth.hpp"
#include "host/io/formats/error_trap.hpp"
#include "host/io/orientation.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

struct Reader {
  std::string_view unread;
  ErrorTrap trap;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
  png_infop info = png_create_info_struct(png);

  explicit Reader(std::string_view file) : unread(file) {
    if (!info) throw std::bad_alloc();
    png_set_read_fn(png, this, on_read);
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

  static void on_error(png_structp png, const char* detail) {
    static_cast<Reader*>(png_get_error_ptr(png))->trap.fail("cannot decode PNG: ", detail);
  }
  static void on_warning(png_structp /*png*/, const char* /*detail*/) {}
  static void on_read(png_structp png, png_bytep to, std::size_t size) {
    auto& self = *static_cast<Reader*>(png_get_io_ptr(png));
    if (size > self.unread.size()) self.trap.fail("the PNG file is truncated");
    std::memcpy(to, self.unread.data(), size);
    self.unread.remove_prefix(size);
  }
};

// The largest that the image can turn out, since a palette or tRNS adds channels.
ImageView largest_shape(std::string_view file) {
  constexpr std::size_t kWidthOffset = 16;
  const auto side = [&](std::size_t at) {
    return int(load_integer(file, at, 4) & PNG_UINT_31_MAX);
  };
  const bool deep = load_integer(file, kWidthOffset + 8, 1) == 16;
  return {nullptr, side(kWidthOffset), side(kWidthOffset + 4), 4,
          deep ? SampleType::u16 : SampleType::u8};
}

// sBIT has a byte for each channel. 0 unless the colours agree.
int significant_bits(const PngChunk& chunk, int colours) {
  const std::string_view bits = chunk.data.substr(0, colours);
  return chunk.is_intact() && !bits.empty() && std::ranges::count(bits, bits[0]) == colours
             ? bits[0]
             : 0;
}

}  // namespace

Image decode_still_png(std::string_view file, PngSamples samples) {
  Reader reader(file);
  png_structp png = reader.png;
  png_infop info = reader.info;
  reader.trap.run([&] {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Skips every ancillary chunk but tRNS: none of them changes the stored samples.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
  });
  const int bits = png_get_bit_depth(png, info);
  ImageView shape =
      checked_shape(png_get_image_width(png, info), png_get_image_height(png, info),
                    png_get_channels(png, info), bits == 16 ? SampleType::u16 : SampleType::u8);
  const double stored_bytes = static_cast<double>(shape.pixels()) * shape.channels * bits / 8;
  check_file_can_hold(shape, stored_bytes / kDeflateRatio, file.size());

  int passes = 1;
  reader.trap.run([&] {
    if (samples == PngSamples::stored) {
      png_set_packing(png);
    } else {
      png_set_expand(png);
    }
    if (samples == PngSamples::expanded_with_alpha)
      png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  shape.channels = png_get_channels(png, info);
  shape.alpha = shape.channels % 2 == 0;
  Image image = allocate_image(shape);
  const std::ptrdiff_t stride = shape.packed_strides().row;
  reader.trap.run([&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < shape.height; ++y) {
        png_read_row(png, image.pixels.get() + y * stride, nullptr);
      }
    }
  });
  return image;
}

Decoded decode_png(const FileBytes& file, const Request& request) {
  constexpr std::size_t kColourTypeOffset = 25;
  if (file.size > kColourTypeOffset) request.announce(largest_shape(file.text()));
  const std::vector<PngChunk> chunks = png_chunks(file.text());
  const auto find = [&](std::string_view type) {
    return std::ranges::find(chunks, type, &PngChunk::type);
  };
  const bool labels = request.purpose == Purpose::labels;
  Decoded decoded;
  if (find("acTL") < find("IDAT")) {
    if (labels) throw Error("is an animation, but labels are a single image");
    decoded.image = decode_animated_png(chunks, request);
  } else {
    choose_page(request, 1);
    decoded.image =
        decode_still_png(file.text(), labels ? PngSamples::stored : PngSamples::expanded);
  }
  if (!labels && file.text()[kColourTypeOffset] == PNG_COLOR_TYPE_PALETTE) {
    view_as_grey_if_colourless(decoded.image.view);
  }
  if (const auto depth = find("sBIT");
      depth != chunks.end() && request.purpose == Purpose::picture) {
    ImageView& view = decoded.image.view;
    view.range = declared_range(view, significant_bits(*depth, view.colour_channels()),
                                SignificantBits::high);
  }
  if (const auto exif = find("eXIf"); exif != chunks.end()) {
    decoded.orientation = exif_orientation(exif->data);
  }
  return decoded;
}

}  // namespace felzen::io
