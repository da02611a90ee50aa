#include "host/io/formats/png_chunks.hpp"

#include <libdeflate.h>

#include "host/io/formats/decoder.hpp"

namespace felzen::io {
namespace {

std::uint32_t checksum_of(std::string_view type, std::string_view data) {
  const std::uint32_t start = libdeflate_crc32(0, type.data(), type.size());
  return data.empty() ? start : libdeflate_crc32(start, data.data(), data.size());
}

}  // namespace

bool PngChunk::is_intact() const { return checksum == checksum_of(type, data); }

std::vector<PngChunk> png_chunks(std::string_view file) {
  constexpr std::size_t kFraming = 12;
  std::vector<PngChunk> chunks;
  file.remove_prefix(kPngMagic.size());
  while (file.size() >= kFraming && file.substr(4, 4) != "IEND") {
    const std::size_t size = load_integer(file, 0, 4);
    if (size > file.size() - kFraming) break;
    chunks.push_back({file.substr(4, 4), file.substr(8, size), load_integer(file, 8 + size, 4)});
    file.remove_prefix(size + kFraming);
  }
  return chunks;
}

void append_png_chunk(std::string& file, std::string_view type, std::string_view data) {
  append_big_endian(file, data.size());
  file.append(type).append(data);
  append_big_endian(file, checksum_of(type, data));
}

}  // namespace felzen::io
