// Region tables as CSV or JSON, by the file's extension.
#pragma once

#include <filesystem>
#include <span>

#include <felzen/regions.hpp>

namespace felzen::jobs {

/// Throws `FileError` unless the extension is .csv or .json.
void check_table_format(const std::filesystem::path& path);
void write_table(const std::filesystem::path& path, const RegionTable& table);
void write_table(const std::filesystem::path& path, std::span<const Adjacency> pairs);

}  // namespace felzen::jobs
