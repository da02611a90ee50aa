#pragma once

#include <cstdint>
#include <filesystem>

namespace felzen::io {

/// Throws `FileError` unless the extension, in any letter case, is .png, .jpg or .jpeg.
void check_picture_format(const std::filesystem::path& path);

/// In the format that the extension names. Throws `FileError`.
std::string encode_picture(const std::filesystem::path& path, const std::uint8_t* packed_rgb,
                           int width, int height);

/// Writes atomically, in the format that the extension names. Throws `FileError`.
void write_picture(const std::filesystem::path& path, const std::uint8_t* packed_rgb, int width,
                   int height);

}  // namespace felzen::io
