#pragma once

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/tiff_file.hpp"

namespace felzen::io {

struct TiffPage {
  std::uint64_t pixels = 0;  ///< The offset of its directory.
  std::uint64_t mask = 0;    ///< Likewise, or 0.
  int ome_bits = 0;          ///< The significant bits that the file declares for all pages, or 0.
  std::vector<std::uint64_t> reduced{};  ///< Its pyramid's directories.
};

/// Heeds the request's rows and bands, but not its level.
Decoded decode_page(TiffFile& tiff, const TiffPage& page, const Request& request);

}  // namespace felzen::io
