#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <vector>

#include "host/base/packed_rows.hpp"
#include "host/io/formats/decoder.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/formats/npy_axes.hpp"
#include "host/io/pixels.hpp"
#include "host/io/volumes/volume.hpp"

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
};

// The text from a dictionary key's value on.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  const std::size_t start = dictionary.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) throw Error(kBadHeader);
  return dictionary.substr(start);
}

Header parse_header(const FileReader& file) {
  const FileBytes start = file.part(0, 12);
  const int length_bytes = load_integer(start.text(), 6, 1) == 1 ? 2 : 4;
  const std::size_t length = load_integer(start.text(), 8, length_bytes, std::endian::little);
  Header header;
  header.data_offset = 8 + length_bytes + length;
  if (header.data_offset > file.size()) throw Error("the .npy file is truncated");
  const FileBytes stored = file.part(8 + length_bytes, length);
  const std::string_view dictionary = stored.text();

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

struct Axis {
  std::uint64_t size = 1;
  std::uint64_t stride = 0;
};

struct Axes {
  Axis pages;
  Axis rows;
  Axis columns;
  Axis channels;
};

std::vector<Axis> stored_axes(const Header& header) {
  const std::size_t rank = header.shape.size();
  std::vector<Axis> axes(rank);
  std::uint64_t stride = header.item_bytes();
  for (std::size_t i = 0; i < rank; ++i) {
    const std::size_t axis = header.fortran_order ? i : rank - 1 - i;
    axes[axis] = {header.shape[axis], stride};
    stride *= header.shape[axis];
  }
  return axes;
}

Axes name_axes(const Header& header, const Request& request) {
  const std::optional<std::size_t> channel_axis = find_channel_axis(header.shape, request);
  std::vector<Axis> axes = stored_axes(header);
  std::uint64_t bytes = header.item_bytes();
  for (const Axis axis : axes) bytes *= axis.size;
  Axis channels{1, static_cast<std::uint64_t>(header.item_bytes())};
  if (channel_axis) {
    channels = axes[*channel_axis];
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(*channel_axis));
  }
  if (axes.size() == 2) axes.insert(axes.begin(), {1, bytes});
  return {axes[0], axes[1], axes[2], channels};
}

// The data alternates between the pages, in pieces of `pages.stride` bytes. This joins one page's.
FileBytes read_page(const FileReader& file, std::size_t data_offset, Axis pages, std::size_t page,
                    std::size_t page_bytes) {
  constexpr std::size_t kBytesPerRead = std::size_t{1} << 20;
  const std::size_t piece = pages.stride;
  const std::size_t first = data_offset + page * piece;
  if (pages.size == 1 || piece == page_bytes) return file.part(first, page_bytes);
  const std::size_t period = piece * pages.size;
  const std::size_t pieces = page_bytes / piece;
  const std::size_t pieces_per_read = kBytesPerRead / period + 1;
  FileBytes joined{allocate(page_bytes), page_bytes};
  for (std::size_t done = 0; done < pieces; done += pieces_per_read) {
    const std::size_t count = std::min(pieces_per_read, pieces - done);
    const FileBytes run = file.part(first + done * period, (count - 1) * period + piece);
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(joined.buffer.get() + (done + i) * piece, run.buffer.get() + i * period, piece);
  }
  return joined;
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

Decoded decode_npy(const FileReader& file, const Request& request) {
  const Header header = parse_header(file);
  const Axes axes = name_axes(header, request);
  ImageView view =
      checked_shape(axes.columns.size, axes.rows.size, axes.channels.size, header.data_type.type);
  request.announce(view);
  const std::size_t page_bytes = view.pixels() * view.channels * header.item_bytes();
  check_file_can_hold(view, static_cast<double>(axes.pages.size) * page_bytes,
                      file.size() - header.data_offset);
  const std::size_t page =
      choose_page(request, axes.pages.size, "slices in shape " + shape_text(header.shape));

  const FileBytes data = read_page(file, header.data_offset, axes.pages, page, page_bytes);
  const auto within_page = [&](Axis axis) {
    return axis.stride > axes.pages.stride ? axis.stride / axes.pages.size : axis.stride;
  };
  view.data = data.buffer.get();
  view.strides =
      Strides(within_page(axes.rows), within_page(axes.columns), within_page(axes.channels));
  const std::string_view code = header.data_type.code;
  if (code == "b1") view.range = ValueRange::between(0, 1);
  const bool aligned = reinterpret_cast<std::uintptr_t>(view.data) % header.item_bytes() == 0;
  const bool usable = aligned && !header.big_endian && code != "f2";
  Image image = usable ? Image{.view = view, .pixels = data.buffer} : convert(view, header);
  if (code == "u8") check_fits_signed(image.view);
  image.axes_unnamed = header.shape.size() > 2;
  return {image};
}

Volume decode_npy_volume(const FileReader& file, const std::string& axes) {
  const Header header = parse_header(file);
  if (header.shape.size() != axes.size())
    throw Error(fmt::format("an array of shape {} does not have the axes {}",
                            shape_text(header.shape), axes));
  const std::vector<Axis> stored = stored_axes(header);
  const auto axis = [&](char name) {
    return axes.contains(name) ? stored[axes.find(name)] : Axis{};
  };
  ImageView slice =
      checked_shape(axis('x').size, axis('y').size, axis('c').size, header.data_type.type);
  checked_shape(slice.pixels(), axis('z').size, 1, slice.type);
  ImageView shape = slice;
  shape.height *= int(axis('z').size);
  const std::size_t bytes = shape.pixels() * shape.channels * header.item_bytes();
  check_file_can_hold(shape, double(bytes), file.size() - header.data_offset);
  if (header.data_type.code == "b1") shape.range = ValueRange::between(0, 1);

  const FileBytes data = file.part(header.data_offset, bytes);
  Volume volume{allocate_image(shape), int(axis('z').size), {}, axes};
  std::erase(volume.axes, 'c');
  slice.strides = Strides(axis('y').stride, axis('x').stride, axis('c').stride);
  const std::size_t slice_bytes = slice.packed_strides().row * slice.height;
  for (int z = 0; z < volume.depth; ++z) {
    slice.data = data.buffer.get() + z * axis('z').stride;
    const bool usable = !header.big_endian && header.data_type.code != "f2";
    const Image converted = usable ? Image{slice} : convert(slice, header);
    pack_rows(converted.view, &volume.slices.pixels[z * slice_bytes]);
  }
  if (header.data_type.code == "u8") check_fits_signed(volume.slices.view);
  return volume;
}

std::string encode_npy_header(std::string_view type, const std::vector<std::int64_t>& shape) {
  // Version 1.0, padded so that the data starts at byte 128.
  constexpr char kLength = 118;
  return std::string(kNpyMagic) + std::string{1, 0, kLength, 0} +
         fmt::format("{:{}}\n",
                     fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type,
                                 fmt::join(shape, ", ")),
                     kLength - 1);
}

}  // namespace felzen::io
