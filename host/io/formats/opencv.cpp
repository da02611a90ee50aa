// The formats that OpenCV decodes, with what it leaves out of their headers.

#include <cstdlib>
#include <limits>

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/opencv_module.hpp"
#include "host/io/module.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {

Decoded decode_with_opencv(const FileBytes& file, const Request& request) {
  choose_page(request, 1);
  if (file.size > std::numeric_limits<int>::max()) {
    throw Error("files in this format are limited to 2 GiB; convert it to TIFF or .npy");
  }
  // With the libraries that it brings, which are many in Debian's build.
  constexpr std::size_t kModuleBytes = std::size_t{320} << 20;
  if (request.extent) request.extent->decoder_bytes += kModuleBytes;
  static auto* const decode = reinterpret_cast<decltype(&felzen_opencv_decode)>(
      module_symbol("libfelzen_opencv.so", "felzen_opencv_decode"));
  if (request.extent) request.extent->decoder_bytes -= kModuleBytes;
  Image image;
  decode(file.buffer.get(), file.size, &image);
  checked_shape(image.view.width, image.view.height, image.view.channels, image.view.type);
  return {image};
}

Decoded decode_bmp(const FileBytes& file, const Request& request) {
  const auto field = [&](std::size_t offset, int size) {
    return load_integer(file.text(), offset, size, std::endian::little);
  };
  constexpr std::uint32_t kWindowsHeader = 40;
  if (field(14, 4) >= kWindowsHeader) {
    // The height is negative where rows run from the top.
    const std::int64_t height = static_cast<std::int32_t>(field(22, 4));
    const ImageView shape = checked_shape(field(18, 4), std::abs(height), 1, SampleType::u8);
    request.announce({nullptr, shape.width, shape.height, 4});
    const bool run_length = field(30, 4) == 1 || field(30, 4) == 2;
    if (!run_length) check_file_can_hold(shape, shape.pixels() / 8.0 * field(28, 2), file.size);
  }
  Decoded decoded = decode_with_opencv(file, request);
  ImageView& view = decoded.image.view;
  if (view.alpha) {
    // Many writers leave the fourth byte zero as padding, and viewers show such files opaque.
    bool used = false;
    for_each_pixel(view, [&](std::size_t, auto sample) { used |= sample(3) != 0; });
    if (!used) {
      view.channels = 3;
      view.alpha = false;
    }
  }
  return decoded;
}

Decoded decode_exr(const FileBytes& file, const Request& request) {
  constexpr std::uint32_t kMultiPart = 0x1000;
  if (load_integer(file.text(), 4, 4, std::endian::little) & kMultiPart) {
    throw Error("is a multi-part EXR; save the part to segment as a file of its own");
  }
  return decode_with_opencv(file, request);
}

Decoded decode_jpeg2000(const FileBytes& file, const Request& request) {
  const std::size_t stream = file.text().find(kJpeg2000StreamMagic);
  if (stream == std::string_view::npos) throw Error("the JPEG 2000 file is truncated or corrupt");
  const auto field = [&](std::size_t offset, int size) {
    return load_integer(file.text(), stream + offset, size);
  };
  // OpenJPEG decodes into 32-bit samples.
  request.announce(checked_shape(field(8, 4) - field(16, 4), field(12, 4) - field(20, 4),
                                 field(40, 2), SampleType::i32));
  const std::uint32_t bits = (field(42, 1) & 0x7f) + 1;
  Decoded decoded = decode_with_opencv(file, request);
  if (bits > 8 && bits < 16) set_white_level(decoded.image, (1U << bits) - 1);
  return decoded;
}

}  // namespace felzen::io
