#include "host/io/file_error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace felzen::io {
namespace {

std::string escape_controls(std::string_view text) {
  std::string line;
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == 0x7f) {
      line += fmt::format("\\x{:02x}", byte);
    } else {
      line += static_cast<char>(byte);
    }
  }
  return line;
}

}  // namespace

FileError::FileError(const std::filesystem::path& path, std::string_view cause)
    : Error(escape_controls(path.native()) + ": " + escape_controls(cause)) {}

std::string system_cause() { return std::generic_category().message(errno); }

}  // namespace felzen::io
