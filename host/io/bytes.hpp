#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace felzen::io {

static_assert(std::endian::native == std::endian::little);

using Buffer = std::shared_ptr<std::uint8_t[]>;

/// Uninitialised, so that pages which a damaged file never fills cost nothing.
Buffer allocate(std::size_t size);

/// A whole file. The bytes are a private copy: a decoder may change them and keep them as pixels.
struct FileBytes {
  Buffer buffer;
  std::size_t size = 0;

  std::string_view text() const { return {reinterpret_cast<const char*>(buffer.get()), size}; }
};

/// Reads a file or a pipe.
FileBytes read_bytes(const std::filesystem::path& path);

/// The unsigned integer of up to four bytes at `offset`. Throws where `bytes` ends before it.
std::uint32_t load_integer(std::string_view bytes, std::size_t offset, int size,
                           std::endian order = std::endian::big);

void append_big_endian(std::string& bytes, std::uint32_t value);

/// Empty unless the whole text is a number.
std::optional<double> to_number(std::string_view text);

/// With its dot.
std::string lower_case_extension(const std::filesystem::path& path);

}  // namespace felzen::io
