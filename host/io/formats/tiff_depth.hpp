#pragma once

#include "host/io/formats/tiff_file.hpp"

namespace felzen::io {

// Each gives the significant bits per sample, or 0 if they are not declared.

/// From OME-XML, which only the first directory holds, for all pages.
int ome_significant_bits(const TiffFile& file);
/// From the current directory's own tags.
int tagged_significant_bits(const TiffFile& file);

}  // namespace felzen::io
