#pragma once

#include <optional>

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/tiff_file.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

/// The current directory's samples as interleaved numbers, whatever they mean. Blocks that a sparse
/// file leaves out get `sparse_value`, and are an error without one.
Image read_tiff_samples(const TiffFile& file, std::optional<double> sparse_value,
                        const Request& request = {});

/// The current directory as 8-bit RGB, by libtiff's own conversion of its colour model.
Image read_tiff_as_rgb(const TiffFile& file, const Request& request);

}  // namespace felzen::io
