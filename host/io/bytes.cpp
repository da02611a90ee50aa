#include "host/io/bytes.hpp"

#include <cctype>
#include <charconv>

#include "host/base/huge_pages.hpp"
#include "host/io/file_reader.hpp"

namespace felzen::io {

Buffer allocate(std::size_t size) {
  if (size < kHugePage) return Buffer(new std::uint8_t[size]);
  return std::static_pointer_cast<std::uint8_t[]>(map_huge_pages(size));
}

FileBytes read_bytes(const std::filesystem::path& path) {
  return read_file(path, [](const FileReader& file) { return file.whole(); });
}

std::uint32_t load_integer(std::string_view bytes, std::size_t offset, int size,
                           std::endian order) {
  if (offset + size > bytes.size()) throw Error("the file is truncated");
  std::uint32_t value = 0;
  for (int i = 0; i < size; ++i) {
    const int place = order == std::endian::big ? i : size - 1 - i;
    value = value << 8 | static_cast<std::uint8_t>(bytes[offset + place]);
  }
  return value;
}

void append_big_endian(std::string& bytes, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

}  // namespace felzen::io
