// NIfTI-1 and NIfTI-2. The labels take the input's own header, and so lie exactly where it does.
// nifticlib would fill a cut file with zeros, and recompute the orientation when it writes.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/io/formats/decoder.hpp"
#include "host/io/pixels.hpp"
#include "host/io/volumes/volume.hpp"

namespace felzen::io {
namespace {

/// Where a version keeps each field.
struct Layout {
  std::size_t size;
  std::size_t dim;
  std::size_t datatype;
  std::size_t pixdim;
  std::size_t vox_offset;
  std::size_t scl_slope;  ///< The intercept follows.
  std::size_t cal_max;    ///< The least follows.
  std::size_t intent_code;
  std::size_t magic;
};
constexpr Layout kVersion1{348, 40, 70, 76, 108, 112, 124, 68, 344};
constexpr Layout kVersion2{540, 16, 12, 104, 168, 176, 192, 504, 4};

class Header {
 public:
  /// From at least its first four bytes.
  explicit Header(std::string start) : bytes(std::move(start)) {
    const auto is_size = [](std::size_t size) {
      return size == kVersion1.size || size == kVersion2.size;
    };
    swapped = !is_size(get<std::int32_t>(0));
    if (!is_size(get<std::int32_t>(0))) throw Error("is not a NIfTI file");
    wide = get<std::int32_t>(0) == kVersion2.size;
    at = wide ? kVersion2 : kVersion1;
  }

  template <class T>
  T get(std::size_t place) const {
    std::array<char, sizeof(T)> raw;
    std::copy_n(&bytes[place], sizeof(T), raw.begin());
    if (swapped) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }
  template <class T>
  void set(std::size_t place, T value) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (swapped) std::ranges::reverse(raw);
    std::ranges::copy(raw, &bytes[place]);
  }

  double real(std::size_t first, int i = 0) const {
    return wide ? get<double>(first + 8L * i) : get<float>(first + 4L * i);
  }
  void set_real(std::size_t first, int i, double value) {
    wide ? set(first + 8L * i, value) : set(first + 4L * i, float(value));
  }
  std::int64_t dim(int i) const {
    return wide ? get<std::int64_t>(at.dim + 8L * i) : get<std::int16_t>(at.dim + 2L * i);
  }
  void set_dim(int i, std::int64_t value) {
    wide ? set(at.dim + 8L * i, value) : set(at.dim + 2L * i, std::int16_t(value));
  }
  std::int64_t length(int axis) const {
    return axis <= dim(0) ? std::clamp<std::int64_t>(dim(axis), 0, 1 << 30) : 1;
  }

  std::string bytes;
  Layout at{};
  bool swapped = false;
  bool wide = false;
};

using Gzip = std::unique_ptr<gzFile_s, decltype([](gzFile file) { gzclose(file); })>;

void read_exactly(const Gzip& file, void* to, std::size_t size) {
  if (gzfread(to, 1, size, file.get()) != size)
    throw Error("the NIfTI file is truncated or corrupt");
}

ImageView shape_of(const Header& header) {
  using enum SampleType;
  constexpr int kRgb = 128;
  static const std::map<int, SampleType> kTypes = {{2, u8},    {4, i16},   {8, i32},  {16, f32},
                                                   {64, f64},  {kRgb, u8}, {256, i8}, {512, u16},
                                                   {768, u32}, {1024, i64}};
  const int code = header.get<std::int16_t>(header.at.datatype);
  if (!kTypes.contains(code))
    throw Error(fmt::format("NIfTI's data type {} is not supported", code));
  if (header.dim(0) > 7 || header.length(5) * header.length(6) != 1 || header.length(7) != 1)
    throw Error("has more than four axes");
  return checked_shape(header.length(1), header.length(2) * header.length(3), code == kRgb ? 3 : 1,
                       kTypes.at(code));
}

void apply_scaling(const Header& header, Image& image) {
  const double slope = header.real(header.at.scl_slope);
  const double intercept = header.real(header.at.scl_slope, 1);
  if (!std::isfinite(slope) || slope == 0 || (slope == 1 && intercept == 0) ||
      image.view.channels != 1)
    return;
  const Image scaled =
      allocate_image({nullptr, image.view.width, image.view.height, 1, SampleType::f32});
  const std::span<float> values = samples_of<float>(scaled);
  for_each_pixel(image.view, [&](std::size_t i, auto sample) {
    values[i] = float(double(sample(0)) * slope + intercept);
  });
  image = scaled;
}

Header new_header(const VolumeView& view) {
  std::string bytes(kVersion1.size, 0);
  bytes.replace(0, 2, "\x5c\x01");
  bytes.replace(kVersion1.magic, 3, "n+1");
  Header header(bytes);
  const int lengths[] = {view.slices.width, view.slices.height / view.depth, view.depth};
  if (std::ranges::max(lengths) > 32767) throw Error("a side of the volume is too long for NIfTI");
  header.set_real(header.at.pixdim, 0, 1);
  for (int axis = 0; axis < 3; ++axis) {
    header.set_dim(1 + axis, lengths[axis]);
    header.set_real(header.at.pixdim, 1 + axis, view.spacing[2 - axis]);
  }
  return header;
}

}  // namespace

Volume decode_nifti(const std::filesystem::path& path, std::optional<int> page) {
  const Gzip file(gzopen(path.c_str(), "rbe"));  // It reads plain files too.
  if (!file) throw Error(system_cause());
  std::string start(4, 0);
  read_exactly(file, start.data(), 4);
  Header header(start);
  header.bytes.resize(header.at.size);
  read_exactly(file, &header.bytes[4], header.at.size - 4);
  const double offset = header.wide ? double(header.get<std::int64_t>(header.at.vox_offset))
                                    : header.real(header.at.vox_offset);
  if (header.bytes.substr(header.at.magic, 2) != "n+" || !(offset >= 0) || offset >= 1e12)
    throw Error("the NIfTI header is corrupt");

  const ImageView shape = shape_of(header);
  const std::size_t size = shape.packed_strides().row * shape.height;
  check_file_can_hold(shape, double(size) / (gzdirect(file.get()) ? 1 : kDeflateRatio),
                      std::filesystem::file_size(path));
  const std::size_t chosen = choose_page({page}, header.length(4), "volumes");
  Image image = allocate_image(shape);
  gzseek(file.get(), z_off_t(std::max(std::size_t(offset), header.at.size + 4) + chosen * size),
         SEEK_SET);
  read_exactly(file, image.pixels.get(), size);
  // The checksum is at the end.
  int error = Z_OK;
  if (gzgetc(file.get()); gzerror(file.get(), &error), error != Z_OK)
    throw Error("the NIfTI file is truncated or corrupt");
  for (std::size_t at = 0, step = sample_bytes(shape.type); header.swapped && at < size; at += step)
    std::reverse(image.pixels.get() + at, image.pixels.get() + at + step);
  apply_scaling(header, image);

  Volume volume{image, int(header.length(3)), {}, "xyz", header.bytes};
  const auto side = [&](int axis) { return std::abs(header.real(header.at.pixdim, axis)); };
  if (side(1) > 0 && side(2) > 0 && side(3) > 0) volume.spacing = {side(3), side(2), side(1)};
  return volume;
}

void write_nifti_labels(AtomicFile& file, const ConstLabelView& labels, const Volume& like) {
  constexpr std::int16_t kInt32 = 8;
  constexpr std::int16_t kIntentLabel = 1002;
  Header header = like.nifti_header.empty() ? new_header(like.view()) : Header(like.nifti_header);
  const Layout at = header.at;
  for (int axis = 1; axis <= 7; ++axis)
    header.set_dim(axis, axis > 3 ? 1 : std::max<std::int64_t>(header.dim(axis), 1));
  header.set_dim(0, 3);
  header.set(at.datatype, kInt32);
  header.set(at.datatype + 2, std::int16_t{32});
  header.wide ? header.set(at.intent_code, std::int32_t{kIntentLabel})
              : header.set(at.intent_code, kIntentLabel);
  header.wide ? header.set(at.vox_offset, std::int64_t(at.size + 4))
              : header.set(at.vox_offset, float(at.size + 4));
  for (const int i : {0, 1}) {
    header.set_real(at.scl_slope, i, 1 - i);
    header.set_real(at.cal_max, i, 0);
  }
  header.bytes.append(4, 0);  // No extensions.

  Gzip out(gzopen(file.temporary_path().c_str(),
                  lower_case_extension(file.path()) == ".gz" ? "wbe1" : "wbeT"));
  const auto write = [&](const void* data, std::size_t size) {
    if (!out || gzfwrite(data, 1, size, out.get()) != size) throw Error(system_cause());
  };
  write(header.bytes.data(), header.bytes.size());
  std::vector<std::int32_t> row;
  for (int y = 0; y < labels.height; ++y) {
    row.assign_range(std::span(labels.data + std::size_t(y) * labels.width, labels.width));
    if (header.swapped) std::ranges::transform(row, row.begin(), std::byteswap<std::int32_t>);
    write(row.data(), row.size() * sizeof row[0]);
  }
  if (gzclose(out.release()) != Z_OK) throw Error(system_cause());
}

}  // namespace felzen::io
