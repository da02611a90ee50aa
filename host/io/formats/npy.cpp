#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

constexpr const char* kBadHeader = "the .npy header is corrupt";

struct DataType {
  std::string_view code;
  SampleType type;
};

constexpr DataType kDataTypes[] = {
    {"b1", SampleType::u8},  {"u1", SampleType::u8},  {"i1", SampleType::i8},
    {"u2", SampleType::u16}, {"i2", SampleType::i16}, {"u4", SampleType::u32},
    {"i4", SampleType::i32}, {"u8", SampleType::i64}, {"i8", SampleType::i64},
    {"f2", SampleType::f32}, {"f4", SampleType::f32}, {"f8", SampleType::f64}};

struct Header {
  DataType data_type{};
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  std::size_t data_offset = 0;

  int item_bytes() const { return data_type.code[1] - '0'; }
  std::string shape_text() const { return fmt::format("({})", fmt::join(shape, ", ")); }
};

// The text from a dictionary key's value on.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  const std::size_t start = dictionary.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw Error(kBadHeader);
  return dictionary.substr(start);
}

Header parse_header(std::string_view file) {
  const int length_bytes = load_integer(file, 6, 1) == 1 ? 2 : 4;
  const std::size_t length = load_integer(file, 8, length_bytes, std::endian::little);
  Header header;
  header.data_offset = 8 + length_bytes + length;
  if (header.data_offset > file.size()) throw Error("the .npy file is truncated");
  const std::string_view dictionary = file.substr(8 + length_bytes, length);

  std::string_view descr = value_of(dictionary, "descr");
  descr = descr.substr(1, descr.find(descr[0], 1) - 1);
  const auto* found = std::ranges::find(kDataTypes, descr.substr(!descr.empty()), &DataType::code);
  if (found == std::end(kDataTypes)) {
    throw Error(fmt::format("the array's type '{:.16}' is not an integer, float or bool", descr));
  }
  header.data_type = *found;
  header.big_endian = descr[0] == '>';
  header.fortran_order = value_of(dictionary, "fortran_order").starts_with("True");

  std::string_view shape = value_of(dictionary, "shape");
  while (true) {
    shape.remove_prefix(std::min(shape.find_first_not_of("(, L"), shape.size()));
    if (shape.starts_with(')')) return header;
    const auto [end, error] =
        std::from_chars(shape.begin(), shape.end(), header.shape.emplace_back());
    if (error != std::errc()) throw Error(kBadHeader);
    shape.remove_prefix(end - shape.begin());
  }
}

// Whether three axes are height, width and channels, and not a stack of grey images.
bool ends_in_channels(const std::vector<std::uint64_t>& shape, const Request& request) {
  const std::uint64_t last = shape[2];
  if (last <= 4) return true;
  if (request.purpose == Purpose::labels || last == shape[1]) return false;
  const bool square = shape[0] == shape[1];
  if (last <= 16) return square || shape[0] > 4;
  return !request.page && (square || last < std::min(shape[0], shape[1]));
}

struct Axis {
  std::uint64_t size = 1;
  std::uint64_t stride = 0;
};

// Page, row, pixel and channel.
std::vector<Axis> name_axes(const Header& header, const Request& request) {
  const auto& shape = header.shape;
  const std::size_t rank = shape.size();
  if (rank < 2 || rank > 4) {
    throw Error(fmt::format("an array of shape {} is no image; save it as HxW or HxWxC",
                            header.shape_text()));
  }
  if (rank == 4 && shape[3] > 4 && (shape[1] <= 4 || shape[2] == shape[3])) {
    throw Error(fmt::format(
        "an array of shape {} does not seem to end in channels; save it as NxHxWxC for --page N",
        header.shape_text()));
  }
  std::vector<Axis> axes(rank);
  std::uint64_t stride = header.item_bytes();
  for (std::size_t i = 0; i < rank; ++i) {
    const std::size_t axis = header.fortran_order ? i : rank - 1 - i;
    axes[axis] = {shape[axis], stride};
    stride *= shape[axis];
  }
  if (rank == 2 || (rank == 3 && ends_in_channels(shape, request)))
    axes.insert(axes.begin(), Axis{});
  axes.resize(4, {1, static_cast<std::uint64_t>(header.item_bytes())});
  return axes;
}

// A packed copy of samples that are swapped, misaligned or half floats.
Image convert(const ImageView& stored, const Header& header) {
  Image image = allocate_image(stored);
  const Strides strides = stored.actual_strides();
  const int size = header.item_bytes();
  const bool half = header.data_type.code == "f2";
  std::uint8_t* to = image.pixels.get();
  for (std::int64_t i = 0; i < stored.pixels(); ++i) {
    const auto* from = static_cast<const std::uint8_t*>(stored.data) +
                       i / stored.width * strides.row + i % stored.width * strides.pixel;
    for (int c = 0; c < stored.channels; ++c, to += sample_bytes(stored.type)) {
      std::memcpy(to, from + c * strides.channel, size);
      if (header.big_endian) std::reverse(to, to + size);
      if (half) *reinterpret_cast<float*>(to) = half_to_float(to[0] | to[1] << 8);
    }
  }
  return image;
}

}  // namespace

Decoded decode_npy(const FileBytes& file, const Request& request) {
  const Header header = parse_header(file.text());
  const std::vector<Axis> axes = name_axes(header, request);
  const auto& [pages, rows, pixels, channels] = std::tie(axes[0], axes[1], axes[2], axes[3]);
  ImageView view = checked_shape(pixels.size, rows.size, channels.size, header.data_type.type);
  check_file_can_hold(
      view, static_cast<double>(pages.size) * view.pixels() * view.channels * header.item_bytes(),
      file.size - header.data_offset);
  const std::size_t page = choose_page(
      request, pages.size,
      fmt::format("slices in shape {}{}", header.shape_text(),
                  header.shape.size() == 3 ? " (for one image with channels, save 1xHxWxC)" : ""));

  view.data = file.buffer.get() + header.data_offset + page * pages.stride;
  view.strides = Strides(rows.stride, pixels.stride, channels.stride);
  const std::string_view code = header.data_type.code;
  if (code == "b1") view.range = ValueRange::between(0, 1);
  const bool usable =
      !header.big_endian && code != "f2" && header.data_offset % header.item_bytes() == 0;
  const Image image = usable ? Image{.view = view, .pixels = file.buffer} : convert(view, header);
  if (code == "u8") check_fits_signed(image.view);
  return {image};
}

std::string encode_label_npy_header(LabelView labels) {
  // Version 1.0, padded so that the data starts at byte 128.
  constexpr char kLength = 118;
  return std::string(kNpyMagic) + std::string{1, 0, kLength, 0} +
         fmt::format("{:{}}\n",
                     fmt::format("{{'descr': '<i4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                 labels.height, labels.width),
                     kLength - 1);
}

}  // namespace felzen::io
