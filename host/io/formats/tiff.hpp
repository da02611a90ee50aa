#pragma once

#include <cstdint>
#include <vector>

#include "host/io/formats/decoder.hpp"

namespace felzen::io {

struct TiffPage {
  std::uint64_t pixels = 0;  ///< The offset of its directory.
  std::uint64_t mask = 0;    ///< Likewise, or 0.
  int ome_bits = 0;          ///< The significant bits that the file declares for all pages, or 0.
};

std::vector<TiffPage> list_tiff_pages(const FileReader& file);
Decoded decode_tiff_page(const FileReader& file, const TiffPage& page, const Request& request);

}  // namespace felzen::io
