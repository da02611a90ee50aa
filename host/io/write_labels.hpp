#pragma once

#include <filesystem>

#include "host/io/atomic_file.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

enum class LabelFormat { npy, png, tif };

/// By extension, in any letter case. Throws `FileError` for others.
LabelFormat label_format(const std::filesystem::path& path);

/// Writes atomically, in the format that the extension names. Only TIFF keeps `georeferencing`.
/// Throws `FileError`, also where a label does not fit the format.
void write_labels(const std::filesystem::path& path, ConstLabelView host_labels,
                  const GeoTags* georeferencing = nullptr);
/// GDAL would read an earlier label TIFF's sidecars with the one that replaces it.
void mark_sidecars_obsolete(AtomicFile& file);

/// Leaves committing to the caller.
void write_labels(AtomicFile& file, ConstLabelView host_labels, const GeoTags* georeferencing);

}  // namespace felzen::io
