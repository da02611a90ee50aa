#include "host/io/volumes/volume.hpp"

#include <fmt/format.h>

#include "host/base/packed_rows.hpp"
#include "host/io/bands.hpp"
#include "host/io/formats/decoder.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/mask.hpp"
#include "host/io/pixels.hpp"
#include "host/io/rasters/raster.hpp"
#include "host/io/tiff_stack.hpp"

namespace felzen::io {
namespace {

namespace fs = std::filesystem;

Volume read_stack(const fs::path& path, std::optional<int> page, int level) {
  const ImageStack stack = open_tiff_stack(path, level);
  const std::size_t depth = stack.slices > 1 ? stack.slices : stack.size;
  const std::size_t first = depth * choose_page({page}, stack.size / depth, "volumes");
  Volume volume{{}, int(depth), stack.spacing};
  Image& whole = volume.slices;
  for (std::size_t z = 0; z < depth; ++z) {
    const Image slice = stack.read(first + z);
    const ImageView& view = slice.view;
    if (z == 0) {
      whole =
          allocate_image(checked_shape(view.width, view.height * depth, view.channels, view.type));
      std::tie(whole.view.alpha, whole.view.range) = std::tie(view.alpha, view.range);
    }
    if (view.width != whole.view.width || view.height * depth != std::size_t(whole.view.height) ||
        view.channels != whole.view.channels || view.type != whole.view.type)
      throw Error(fmt::format("slice {} has another size or type than the first", z));
    if (view.range != whole.view.range) whole.view.range = {};
    pack_rows(view, &whole.pixels[z * view.height * view.packed_strides().row]);
    for (std::int64_t i = 0; slice.mask && i < view.pixels(); ++i)
      if (!slice.mask[i]) mask_out(whole, z * view.pixels() + i);
  }
  return volume;
}

Volume decode_volume(const fs::path& path, const std::string& axes, std::optional<int> page,
                     int level) {
  return read_file(path, [&](const FileReader& file) {
    const FileBytes start = file.part(0, 8);
    if (is_tiff(start.text())) {
      if (axes != "zyx") throw Error("a TIFF names its own axes; pass --axes zyx");
      return read_stack(path, page, level);
    }
    check_level(level, 1);
    if (has_nifti_extension(path)) return decode_nifti(path, page);
    if (!start.text().starts_with(kNpyMagic))
      throw Error("a volume must be a .npy array, a TIFF stack or a NIfTI file");
    choose_page({page}, 1);
    return decode_npy_volume(file, axes);
  });
}

void write_npy(AtomicFile& file, const ConstLabelView& labels, const Volume& like) {
  const std::int64_t height = labels.height / like.depth;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> steps;
  for (const char axis : like.axes) {
    shape.push_back(std::array<std::int64_t, 3>{labels.width, height, like.depth}[axis - 'x']);
    steps.push_back(
        std::array<std::int64_t, 3>{1, labels.width, height * labels.width}[axis - 'x']);
  }
  const std::string header = encode_npy_header("<i4", shape);
  file.write(std::as_bytes(std::span(header)));
  std::vector<std::uint8_t> plane(4 * shape[1] * shape[2]);
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    pack_rows({.data = labels.data + i * steps[0],
               .width = int(shape[2]),
               .height = int(shape[1]),
               .channels = 1,
               .type = SampleType::i32,
               .strides = Strides{4 * steps[1], 4 * steps[2], 4}},
              plane.data());
    file.write(std::as_bytes(std::span(plane)));
  }
}

}  // namespace

bool has_nifti_extension(const fs::path& path) {
  return lower_case_extension(lower_case_extension(path) == ".gz" ? path.stem() : path) == ".nii";
}

void check_axes(const std::string& axes) {
  if (!std::ranges::is_permutation(axes, std::string_view(axes.size() == 4 ? "zyxc" : "zyx")))
    throw InvalidInput("--axes must order z, y, x and perhaps c, as in zyx or czyx, not '" + axes +
                       "'");
}

Volume read_volume(const fs::path& path, const std::string& axes, const ReadOptions& options) {
  Volume volume = decode_volume(path, axes, options.page, options.level);
  volume.slices = naming_file(path, [&] { return with_bands(volume.slices, options.bands); });
  if (!options.mask) return volume;
  const Volume mask = decode_volume(
      *options.mask, lower_case_extension(*options.mask) == ".npy" ? volume.axes : "zyx", {}, 0);
  if (mask.depth != volume.depth)
    throw FileError(*options.mask,
                    fmt::format("has {} slices, but the volume has {}", mask.depth, volume.depth));
  naming_file(*options.mask, [&] { mask_with(volume.slices, mask.slices); });
  return volume;
}

void check_volume_format(const fs::path& path) {
  const std::string extension = lower_case_extension(path);
  if (!has_nifti_extension(path) && extension != ".npy" && extension != ".tif" &&
      extension != ".tiff")
    throw FileError(path, "the name of a volume's labels must end in .npy, .tif, .nii or .nii.gz");
}

void write_volume_labels(AtomicFile& file, const ConstLabelView& labels, const Volume& like) {
  naming_file(file.path(), [&] {
    if (has_nifti_extension(file.path())) {
      write_nifti_labels(file, labels, like);
    } else if (lower_case_extension(file.path()) == ".npy") {
      write_npy(file, labels, like);
    } else {
      const std::string tiff = encode_label_tiff(labels, nullptr, like.depth);
      file.write(std::as_bytes(std::span(tiff)));
    }
  });
  file.finish();
}

}  // namespace felzen::io
