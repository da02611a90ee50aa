#include "host/io/write_layer.hpp"

#include <algorithm>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/gdal/module.hpp"

namespace felzen::io {
namespace {

namespace fs = std::filesystem;

// Null for GeoJSON, which is written in a fraction of the time that GDAL takes to load.
const char* driver_for(const fs::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension == ".geojson" || extension == ".json") return nullptr;
  if (extension == ".gpkg") return "GPKG";
  if (extension == ".fgb") return "FlatGeobuf";
  if (extension == ".shp") return "ESRI Shapefile";
  throw FileError(path, "the name of a file of polygons must end in .geojson, .gpkg, .fgb or .shp");
}

}  // namespace

std::vector<fs::path> layer_files(const fs::path& path) {
  driver_for(path);
  std::vector files{path};
  if (lower_case_extension(path) == ".shp")
    for (const char* part : {".shx", ".dbf", ".prj"})
      files.push_back(fs::path(path).replace_extension(part));
  return files;
}

Place place_of(const GeoTags* georeferencing) {
  if (!georeferencing || *georeferencing == GeoTags{}) return {};
  constexpr std::int32_t kPixel = 0;
  return gdal().place_of_tiff(encode_label_tiff({&kPixel, 1, 1}, georeferencing));
}

void stage_layer(const fs::path& path, const Layer& layer, StagedFiles& staged) {
  const std::vector<fs::path> files = layer_files(path);
  const char* const driver = driver_for(path);
  std::vector<std::string> extensions(files.size());
  std::ranges::transform(files, extensions.begin(), lower_case_extension);
  naming_file(path, [&] {
    std::size_t written = 0;
    const auto write = [&](std::string_view content) { stage(files[written++], content, staged); };
    if (driver)
      gdal().encode_layer(layer, driver, extensions, write);
    else
      write(encode_geojson(layer));
  });
  // A GIS would trust the spatial index that it made for an earlier Shapefile of this name.
  if (files.size() > 1)
    for (const char* index : {".qix", ".sbn", ".sbx"})
      staged.back().obsolete.push_back(fs::path(path).replace_extension(index));
}

}  // namespace felzen::io
