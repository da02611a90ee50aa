// Region tables as CSV or JSON, by the file's extension.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <felzen/proposals.hpp>
#include <felzen/regions.hpp>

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
/// Whether that column always holds whole numbers.
bool is_count(std::string_view column);
void append_region(const RegionTable& table, std::size_t row, Cells& cells);

/// Throws `FileError` unless the extension is .csv or .json.
void check_table_format(const std::filesystem::path& path);
std::string encode_table(const std::filesystem::path& path, const RegionTable& table);
std::string encode_table(const std::filesystem::path& path, const BorderTable& table);
std::string encode_table(const std::filesystem::path& path, std::span<const Box> boxes);

}  // namespace felzen::jobs
