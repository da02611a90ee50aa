#include "host/io/read_image.hpp"

#include <algorithm>

#include "host/io/decode.hpp"
#include "host/io/file_error.hpp"
#include "host/io/markers.hpp"
#include "host/io/mask.hpp"
#include "host/io/rasters/row_reader.hpp"
#include "host/io/tiff_stack.hpp"

namespace felzen::io {
namespace {

Request request_for(const ReadOptions& options, Purpose purpose, Extent* extent) {
  if (purpose != Purpose::picture) return {options.page, purpose, options.channel_axis};
  return {options.page,  purpose, options.channel_axis, extent, options.level,
          options.bands, {},      options.admit};
}

Image read_whole(const std::filesystem::path& path, const Request& request, const Extent& extent) {
  return read_file(
      path,
      [&](const FileReader& file) {
        const std::optional<RowReader> rows = open_in_module(path, file, request);
        return rows ? rows->read({0, rows->height}) : decode(file, request);
      },
      extent);
}

std::optional<RowReader> open_rows(const std::filesystem::path& path, const Request& request) {
  // What is taken from a pipe cannot be read again.
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return {};
  return read_file(path, [&](const FileReader& file) {
    std::optional<RowReader> rows = open_in_module(path, file, request, true);
    if (!rows && is_tiff(file.part(0, 4).text())) rows = open_tiff_rows(file, request);
    if (!rows) return rows;
    rows->read = [path, file, read = std::move(rows->read)](Rows wanted) {
      return naming_file(
          path, [&] { return file.if_unchanged([&](const FileReader&) { return read(wanted); }); });
    };
    return rows;
  });
}

}  // namespace

std::vector<std::filesystem::path> ReadOptions::companions() const {
  std::vector<std::filesystem::path> files;
  if (mask) files.push_back(*mask);
  if (markers) files.push_back(*markers);
  return files;
}

std::vector<std::filesystem::path> ReadOptions::files_read_with(
    const std::filesystem::path& image) const {
  std::vector<std::filesystem::path> files = companions();
  files.push_back(image);
  return files;
}

Image read_image(const std::filesystem::path& path, const ReadOptions& options) {
  Extent extent;
  const auto read = [&](const std::filesystem::path& name, Purpose purpose) {
    return read_whole(name, request_for(options, purpose, &extent), extent);
  };
  Image image = read(path, Purpose::picture);
  const auto attach = [&](const std::filesystem::path& name, auto use) {
    naming_file(name, [&] { use(image, read(name, Purpose::companion)); }, extent);
  };
  if (options.mask) attach(*options.mask, mask_with);
  if (options.markers) attach(*options.markers, mark_with);
  return image;
}

std::optional<RowReader> open_rows(const std::filesystem::path& path, const ReadOptions& options) {
  std::optional<RowReader> rows = open_rows(path, request_for(options, Purpose::picture, nullptr));
  if (!rows || !options.mask) return rows;
  const std::filesystem::path& name = *options.mask;
  const std::optional<RowReader> mask =
      open_rows(name, request_for(options, Purpose::companion, nullptr));
  if (!mask || mask->width != rows->width || mask->height != rows->height) return {};
  rows->read = [read = std::move(rows->read), stencil = mask->read](Rows wanted) {
    Image image = read(wanted);
    mask_with(image, stencil(wanted));
    return image;
  };
  return rows;
}

Image read_mask(const std::filesystem::path& path) {
  Image stencil = read_whole(path, {std::nullopt, Purpose::companion}, {});
  mask_with(stencil, stencil);
  return stencil;
}

bool has_image_extension(const std::filesystem::path& path) {
  static constexpr std::string_view kExtensions[] = {
      ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".tif", ".tiff", ".btf", ".webp",
      ".npy", ".gif",  ".bmp", ".dib",  ".pbm", ".pgm",  ".ppm", ".pnm",  ".pam", ".pfm",
      ".jp2", ".j2k",  ".exr", ".hdr",  ".ras", ".vrt",  ".img", ".ntf"};
  return std::ranges::contains(kExtensions, lower_case_extension(path)) ||
         has_slide_extension(path);
}

bool has_slide_extension(const std::filesystem::path& path) {
  static constexpr std::string_view kExtensions[] = {".svs", ".ndpi", ".scn", ".mrxs",
                                                     ".bif", ".vms",  ".vmu", ".svslide"};
  return std::ranges::contains(kExtensions, lower_case_extension(path));
}

}  // namespace felzen::io
