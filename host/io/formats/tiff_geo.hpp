#pragma once

#include <memory>
#include <optional>

#include "host/io/formats/tiff_file.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

/// Null where the current directory has none.
std::shared_ptr<const GeoTags> read_georeferencing(const TiffFile& file);
std::shared_ptr<const GeoTags> georeferencing_of(const std::string& tiff);
std::optional<double> read_nodata(const TiffFile& file);

/// All that a page of labels has, except for its strips or tiles. `georeferencing` may be null.
void set_label_tags(const TiffFile& file, int width, int height, const GeoTags* georeferencing);

/// A text tag that libtiff may not know. Empty if it is absent.
std::string read_text_tag(const TiffFile& file, std::uint32_t tag);

}  // namespace felzen::io
