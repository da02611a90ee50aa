// Region tables as CSV or JSON, by the file's extension.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <felzen/regions.hpp>

#include "host/io/atomic_file.hpp"

namespace felzen::jobs {

using Cells = std::vector<double>;

/// Spells a table: `opening`, then runs of `rows` with `separator` between them, then `closing`.
/// JSON is a list of objects, one per row. Every cell is a number, so nothing needs quoting.
class TableFormat {
 public:
  TableFormat() = default;
  TableFormat(const std::filesystem::path& path, std::vector<std::string> columns);

  std::string opening() const;
  std::string rows(std::size_t count, const std::function<void(std::size_t, Cells&)>& fill) const;
  const char* separator() const { return json_ ? "," : ""; }
  const char* closing() const { return json_ ? "\n]\n" : ""; }

 private:
  bool json_ = false;
  std::vector<std::string> columns_;
};

std::vector<std::string> region_columns(int channels);
void append_region(const RegionTable& table, std::size_t row, Cells& cells);

/// Throws `FileError` unless the extension is .csv or .json.
void check_table_format(const std::filesystem::path& path);
void write_table(io::AtomicFile& file, const RegionTable& table);
void write_table(io::AtomicFile& file, std::span<const Adjacency> pairs);

}  // namespace felzen::jobs
