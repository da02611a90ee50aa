#pragma once

#include <memory>
#include <optional>

#include "host/io/formats/tiff_file.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

/// Null where the current directory has none.
std::shared_ptr<const GeoTags> read_georeferencing(const TiffFile& file);
std::optional<double> read_nodata(const TiffFile& file);

/// `georeferencing` may be null.
void write_geo_tags(const TiffFile& file, const GeoTags* georeferencing, int nodata);

/// A text tag that libtiff may not know. Empty if it is absent.
std::string read_text_tag(const TiffFile& file, std::uint32_t tag);

}  // namespace felzen::io
