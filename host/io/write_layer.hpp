#pragma once

#include <filesystem>

#include "host/io/atomic_file.hpp"
#include "host/io/image.hpp"
#include "host/io/layer.hpp"

namespace felzen::io {

/// The files that a layer of this name consists of: several for a Shapefile. Throws `FileError`
/// unless the extension is .geojson, .json, .gpkg, .fgb or .shp.
std::vector<std::filesystem::path> layer_files(const std::filesystem::path& path);

/// `georeferencing` may be null. Throws `Error` if it is no affine map.
Place place_of(const GeoTags* georeferencing);

void write_geojson(const Layer& layer, AtomicFile& file);
/// Appends those files, in that order.
void stage_layer(const std::filesystem::path& path, const Layer& layer, StagedFiles& staged);

}  // namespace felzen::io
