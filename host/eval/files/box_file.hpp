#pragma once

#include <filesystem>

#include <felzen/proposals.hpp>

namespace felzen::eval {

/// Reads a CSV file with the columns x_min, y_min, x_max and y_max among any others, in any order.
/// Throws `FileError`.
std::vector<Box> read_boxes(const std::filesystem::path& path);

}  // namespace felzen::eval
