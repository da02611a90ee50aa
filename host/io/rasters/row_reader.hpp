// Files that can be read some rows at a time.
#pragma once

#include <functional>

#include "host/io/formats/decoder.hpp"

namespace felzen::io {

/// It throws `Error` with a cause that names no file.
struct RowReader {
  int width = 0;
  int height = 0;
  int most_bytes_per_pixel = 0;
  std::function<Image(Rows rows)> read;
};

/// Files beside an image that GDAL reads with it, among those that exist.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& path);

/// Empty unless GDAL or OpenSlide has to read the file. With `by_rows`, they also take the formats
/// that felzen's own decoders can only read whole.
std::optional<RowReader> open_in_module(const std::filesystem::path& path, const FileReader& file,
                                        const Request& request, bool by_rows = false);

/// Empty for a TIFF whose pixels' meaning or place depends on all the others.
std::optional<RowReader> open_tiff_rows(const FileReader& file, const Request& request);

/// Whether only GDAL can tell what a TIFF's bands mean, or where that level lies.
bool tiff_needs_gdal(const FileReader& file, int level);

}  // namespace felzen::io
