#pragma once

#include <filesystem>

#include "host/io/read_labels.hpp"

namespace felzen::eval {

struct StoredSegmentation : io::LabelImage {
  std::vector<std::uint8_t> boundary;  ///< Empty unless the file stores one.
};

bool is_mat_file(const std::filesystem::path& path);

/// A label image, or the cells of `segs` or `groundTruth` in a BSDS .mat file: at least one.
/// Throws `FileError`. Safe to call from several threads.
std::vector<StoredSegmentation> read_segmentations(const std::filesystem::path& path);

}  // namespace felzen::eval
