#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace felzen::io {

struct PngChunk {
  std::string_view type;
  std::string_view data;
  std::uint32_t checksum = 0;

  bool is_intact() const;
};

/// The complete chunks of a PNG file, up to its end chunk.
std::vector<PngChunk> png_chunks(std::string_view file);

void append_png_chunk(std::string& file, std::string_view type, std::string_view data);

}  // namespace felzen::io
