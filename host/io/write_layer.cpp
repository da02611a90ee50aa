#include "host/io/write_layer.hpp"

#include "host/io/file_reader.hpp"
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

// GDAL wants files that do not exist yet, and makes others beside them.
void stage_through_gdal(std::span<const fs::path> files, const Layer& layer, StagedFiles& staged) {
  constexpr std::size_t kBytesAtOnce = std::size_t{1} << 20;
  std::string name = fs::absolute(files[0]).parent_path() / ".felzen-partial-XXXXXX";
  if (!mkdtemp(name.data())) throw Error(system_cause());
  const auto remove = [](const std::string* folder) {
    std::error_code ignored;
    fs::remove_all(*folder, ignored);
  };
  const std::unique_ptr<std::string, decltype(remove)> folder(&name, remove);
  const auto made = [&](const fs::path& file) {
    return name + "/segments" + lower_case_extension(file);
  };
  gdal().write_layer(layer, driver_for(files[0]), made(files[0]));
  for (const fs::path& file : files) {
    const FileReader source(made(file));
    AtomicFile& target = staged.emplace_back(file);
    for (std::size_t at = 0; at < source.size(); at += kBytesAtOnce) {
      const FileBytes part = source.part(at, kBytesAtOnce);
      target.write(std::as_bytes(std::span(part.buffer.get(), part.size)));
    }
    target.finish();
  }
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
  if (driver_for(path)) {
    naming_file(path, [&] { stage_through_gdal(files, layer, staged); });
  } else {
    write_geojson(layer, staged.emplace_back(path));
    staged.back().finish();
  }
  // A GIS would trust the spatial index that it made for an earlier Shapefile of this name.
  if (files.size() > 1)
    for (const char* index : {".qix", ".sbn", ".sbx"})
      staged.back().obsolete.push_back(fs::path(path).replace_extension(index));
}

}  // namespace felzen::io
