#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string_view>

#include "host/io/image.hpp"

namespace felzen::io {

struct ImageStack {
  std::size_t size = 0;
  /// As `read_image` gives it. Any thread may call it.
  std::function<Image(std::size_t index)> read;
  std::size_t slices = 0;  ///< These two are as in `Planes`.
  std::optional<std::array<double, 3>> spacing{};
};

/// By a file's first four bytes.
bool is_tiff(std::string_view bytes);

/// Each read costs only its page, however many there are. Throws `FileError`, as the reads do.
ImageStack open_tiff_stack(const std::filesystem::path& path, int level = 0);

}  // namespace felzen::io
