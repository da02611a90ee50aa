#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace felzen::io {

struct LabelImage {
  std::vector<std::int32_t> labels;
  int width = 0;
  int height = 0;
};

/// Reads what `write_labels` writes, and other images of one integer channel. A palette image gives
/// its indices. Nodata, transparent pixels and 65535 in a 16-bit PNG give -1. Throws `FileError`.
LabelImage read_labels(const std::filesystem::path& path);

}  // namespace felzen::io
