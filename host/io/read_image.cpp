#include "host/io/read_image.hpp"

#include <algorithm>

#include "host/io/decode.hpp"
#include "host/io/file_error.hpp"
#include "host/io/markers.hpp"
#include "host/io/mask.hpp"

namespace felzen::io {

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
    const Request request{options.page, purpose, options.channel_axis,
                          purpose == Purpose::picture ? &extent : nullptr};
    return read_file(name, [&](const FileReader& file) { return decode(file, request); }, extent);
  };
  Image image = read(path, Purpose::picture);
  const auto attach = [&](const std::filesystem::path& name, auto use) {
    naming_file(name, [&] { use(image, read(name, Purpose::companion)); }, extent);
  };
  if (options.mask) attach(*options.mask, mask_with);
  if (options.markers) attach(*options.markers, mark_with);
  return image;
}

Image read_mask(const std::filesystem::path& path) {
  const Request request{std::nullopt, Purpose::companion};
  Image stencil =
      read_file(path, [&](const FileReader& file) { return decode(file, request); }, {});
  mask_with(stencil, stencil);
  return stencil;
}

bool has_image_extension(const std::filesystem::path& path) {
  static constexpr std::string_view kExtensions[] = {
      ".jpg",  ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".tif", ".tiff", ".btf",
      ".webp", ".npy",  ".gif", ".bmp",  ".dib", ".pbm",  ".pgm", ".ppm",  ".pnm",
      ".pam",  ".pfm",  ".jp2", ".j2k",  ".exr", ".hdr",  ".ras"};
  return std::ranges::count(kExtensions, lower_case_extension(path)) > 0;
}

}  // namespace felzen::io
