// All in the header, as the video module links no library of ours.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace felzen::media {

inline bool is_url(const std::string& name) {
  std::error_code ignored;
  return name.contains("://") && !std::filesystem::exists(name, ignored);
}

/// The scheme, host and port alone. Services put keys in the path as well as in the query.
inline std::string without_secrets(std::string_view url) {
  const std::size_t start = url.find("://") + 3;
  const std::size_t end = std::min(url.size(), url.find_first_of("/?#;&| ", start));
  const std::size_t at = url.rfind('@');
  const std::size_t host = at == std::string_view::npos ? start : std::max(start, at + 1);
  const std::string scheme(url.substr(0, start));
  // A password with a slash in it looks like a host and a path.
  if (host > end) return scheme + "...";
  return scheme + std::string(url.substr(host, end - host)) + (end < url.size() ? "/..." : "");
}

/// What messages call an input.
inline std::string shown_name(const std::string& name) {
  if (name == "-") return "standard input";
  return is_url(name) ? without_secrets(name) : name;
}

}  // namespace felzen::media
