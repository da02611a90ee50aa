#pragma once

#include <filesystem>
#include <vector>

namespace felzen::io {

/// One name per line, as written, from UTF-8 text or UTF-16 with a byte-order mark. Line ends and
/// blank lines make no difference. Throws `FileError`.
std::vector<std::filesystem::path> read_file_list(const std::filesystem::path& path);

}  // namespace felzen::io
