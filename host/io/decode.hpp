#pragma once

#include "host/io/formats/decoder.hpp"

namespace felzen::io {

/// Decodes a file in the format that its first bytes show, and turns the image upright.
Image decode(const FileReader& file, const Request& request);
Image decode(const FileBytes& file, const Request& request);

}  // namespace felzen::io
