#include "host/io/file_list.hpp"

#include <iconv.h>

#include <algorithm>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"

namespace felzen::io {
namespace {

std::string utf16_to_utf8(const FileBytes& file) {
  std::string text(file.size / 2 * 3, '\0');
  char* from = reinterpret_cast<char*>(file.buffer.get());
  char* to = text.data();
  std::size_t unread = file.size;
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
  }
  if (unread != 0) throw Error("is UTF-16 text that cannot be converted; save it as UTF-8");
  text.resize(text.size() - room);
  return text;
}

std::vector<std::filesystem::path> split_lines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const auto is_binary = [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  };
  if (std::ranges::any_of(text, is_binary)) {
    throw Error("is binary, or UTF-16 with no byte-order mark; a list is text, one name per line");
  }
  std::vector<std::filesystem::path> names;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    // Lists joined with cat have a mark on later lines too.
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    if (line.find_first_not_of(" \t") != std::string_view::npos) names.emplace_back(line);
  }
  return names;
}

}  // namespace

std::vector<std::filesystem::path> read_file_list(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    const FileBytes file = read_bytes(path);
    const std::string_view text = file.text();
    const bool utf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
    return utf16 ? split_lines(utf16_to_utf8(file)) : split_lines(text);
  });
}

}  // namespace felzen::io
