#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

// These need <cstdio> first, and this order.
#include <jpeglib.h>

#include <jerror.h>

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/formats/error_trap.hpp"
#include "host/io/formats/jpeg_padding.hpp"
#include "host/io/orientation.hpp"
#include "host/io/pixels.hpp"

#ifndef LIBJPEG_TURBO_VERSION
#error "felzen needs libjpeg-turbo. The IJG library decodes to other pixels, and so other labels."
#endif

namespace felzen::io {
namespace {

constexpr const char* kTruncated = "the JPEG file is truncated";
constexpr const char* kDamaged =
    "the JPEG data is damaged: its pixels end before the data does. If the picture looks right, "
    "jpegtran can write a clean copy";

template <class Info>
struct Codec {
  Info info{};
  jpeg_error_mgr errors{};
  ErrorTrap trap;
  std::string_view input;
  std::size_t handed_over = 0;
  const jpeg_source_mgr* source = nullptr;
  JpegPadding padding;
  bool input_ended = false;
  bool in_scan = false;
  bool damaged = false;

  Codec() {
    info.err = jpeg_std_error(&errors);
    info.client_data = this;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&info)); }

  static void on_error(j_common_ptr common) {
    auto& self = *static_cast<Codec*>(common->client_data);
    if (self.input_ended) self.trap.fail(kTruncated);
    char detail[JMSG_LENGTH_MAX];
    self.errors.format_message(common, detail);
    self.trap.fail(common->is_decompressor ? "cannot decode JPEG: " : "cannot encode JPEG: ",
                   detail);
  }

  // libjpeg only warns where it makes pixels up, so only warnings known to be harmless pass.
  static void on_message(j_common_ptr common, int level) {
    auto& self = *static_cast<Codec*>(common->client_data);
    if (level >= 0) {
      self.follow(common->err->msg_code);
      return;
    }
    switch (common->err->msg_code) {
      case JWRN_EXTRANEOUS_DATA:
        self.check_left_over(common->err->msg_parm.i[0]);
        break;
      case JWRN_ADOBE_XFORM:
      case JWRN_JFIF_MAJOR:
      case JWRN_NOT_SEQUENTIAL:
        break;
      default:
        on_error(common);
    }
  }

  // libjpeg-turbo passes over invalid codes in silence when it has 512 bytes or more at hand.
  // Giving it fewer at a time adds 5% to the decoding.
  static boolean on_more_input(j_decompress_ptr common) {
    constexpr std::size_t kBytesAtOnce = 511;
    auto& self = *static_cast<Codec*>(common->client_data);
    std::string_view next = self.input.substr(self.handed_over, kBytesAtOnce);
    self.handed_over += next.size();
    // If pixels are missing, and not just the end marker, a warning follows.
    self.input_ended = next.empty();
    if (self.input_ended) next = "\xff\xd9";
    common->src->next_input_byte = reinterpret_cast<const JOCTET*>(next.data());
    common->src->bytes_in_buffer = next.size();
    return TRUE;
  }

  std::string_view input_so_far() const {
    return input_ended ? input : input.substr(0, handed_over - source->bytes_in_buffer);
  }

  // libjpeg traces each marker as it passes it.
  void follow(int trace) {
    constexpr std::size_t kMarkerBytes = 2;
    in_scan = trace == JTRC_SOS_PARAMS || trace == JTRC_RST;
    if (trace != JTRC_RST) return;
    const std::string_view read = input_so_far();
    padding.note_end_of_data(read.substr(0, read.size() - kMarkerBytes));
  }

  // Stray bytes between the headers cost no pixels.
  void check_left_over(std::size_t bytes) {
    if (!in_scan) return;
    padding.note_end_of_data(input_so_far());
    damaged = !padding.explains(bytes);
    if (damaged) trap.fail(kDamaged);
  }
};

// A file cut between scans draws no warning, and nor does arithmetic coding cut anywhere.
bool all_scans_arrived(const jpeg_decompress_struct& info) {
  if (info.arith_code) return false;
  for (int c = 0; c < info.num_components; ++c) {
    if (!info.comp_info[c].quant_table) return false;
    if (info.progressive_mode && std::ranges::count(info.coef_bits[c], 0) != DCTSIZE2) return false;
  }
  return true;
}

// Huffman coding spends at least one bit on each block.
double least_bytes(const jpeg_decompress_struct& info) {
  double blocks = 0;
  for (int c = 0; c < info.num_components; ++c) {
    const jpeg_component_info& component = info.comp_info[c];
    blocks += static_cast<double>(component.width_in_blocks) * component.height_in_blocks;
  }
  return info.arith_code ? 0 : blocks / 8;
}

// Only this shows whether the last scan had data left over. What follows that scan is harmless.
void read_to_end_marker(Codec<jpeg_decompress_struct>& codec) {
  try {
    codec.trap.run([&] { jpeg_finish_decompress(&codec.info); });
  } catch (const Error&) {
    if (codec.damaged) throw;
  }
}

int orientation_of(const jpeg_decompress_struct& info) {
  for (const auto* marker = info.marker_list; marker; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(kExifPrefix)) return exif_orientation(data);
  }
  return 1;
}

}  // namespace

Decoded decode_jpeg(const FileBytes& file, const Request& request) {
  choose_page(request, 1);
  Codec<jpeg_decompress_struct> codec;
  codec.input = file.text();
  jpeg_decompress_struct& info = codec.info;
  codec.trap.run([&] {
    jpeg_create_decompress(&info);
    jpeg_mem_src(&info, file.buffer.get(), file.size);
    info.src->bytes_in_buffer = 0;
    info.src->fill_input_buffer = decltype(codec)::on_more_input;
    codec.source = info.src;
    jpeg_save_markers(&info, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&info, TRUE);
  });
  const ImageView shape =
      checked_shape(info.image_width, info.image_height, info.num_components, SampleType::u8);
  request.announce(shape);
  check_file_can_hold(shape, least_bytes(info), file.size);

  Decoded decoded{allocate_image(shape), orientation_of(info)};
  std::vector<JSAMPROW> rows(shape.height);
  const std::ptrdiff_t stride = shape.packed_strides().row;
  for (int y = 0; y < shape.height; ++y) rows[y] = decoded.image.pixels.get() + y * stride;
  codec.trap.run([&] {
    jpeg_start_decompress(&info);
    while (info.output_scanline < info.output_height) {
      jpeg_read_scanlines(&info, &rows[info.output_scanline],
                          info.output_height - info.output_scanline);
    }
  });
  if (codec.input_ended && !all_scans_arrived(info)) throw Error(kTruncated);
  read_to_end_marker(codec);
  // JPEG stores inks inverted, as Adobe does.
  if (info.out_color_space == JCS_CMYK) inks_to_rgb<std::uint8_t>(decoded.image);
  return decoded;
}

std::string encode_rgb_jpeg(const std::uint8_t* packed_rgb, int width, int height) {
  constexpr int kQuality = 92;
  struct Output {
    unsigned char* data = nullptr;
    unsigned long size = 0;
    ~Output() { std::free(data); }
  } output;
  Codec<jpeg_compress_struct> codec;
  jpeg_compress_struct& info = codec.info;
  if (std::max(width, height) > JPEG_MAX_DIMENSION) {
    throw Error("JPEG holds at most 65500 pixels a side; use .png");
  }
  codec.trap.run([&] {
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &output.data, &output.size);
    info.image_width = width;
    info.image_height = height;
    info.input_components = 3;
    info.in_color_space = JCS_RGB;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, kQuality, TRUE);
    // Subsampled colour would smear boundaries that are one pixel wide.
    info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&info, TRUE);
    // libjpeg frees this first buffer as it grows, and reports the last one on finishing.
    output.data = nullptr;
    for (std::ptrdiff_t y = 0; y < height; ++y) {
      auto* row = const_cast<JSAMPROW>(packed_rgb + y * width * 3);
      jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
  });
  return {reinterpret_cast<const char*>(output.data), output.size};
}

}  // namespace felzen::io
