// Region tables as CSV or JSON, by the file's extension.
#pragma once

#include <filesystem>
#include <span>

#include <felzen/regions.hpp>

#include "host/io/atomic_file.hpp"

namespace felzen::jobs {

/// Throws `FileError` unless the extension is .csv or .json.
void check_table_format(const std::filesystem::path& path);
void write_table(io::AtomicFile& file, const RegionTable& table);
void write_table(io::AtomicFile& file, std::span<const Adjacency> pairs);

}  // namespace felzen::jobs
