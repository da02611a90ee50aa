#include "host/jobs/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

bool is_json(const fs::path& path) {
  const std::string extension = io::lower_case_extension(path);
  if (extension == ".json") return true;
  if (extension == ".csv") return false;
  throw io::FileError(path, "a table must be .csv or .json");
}

void write_rows(io::AtomicFile& file, std::vector<std::string> columns, std::size_t count,
                const std::function<void(std::size_t, Cells&)>& fill) {
  const TableFormat format(file.path(), std::move(columns));
  const std::string text = format.opening() + format.rows(count, fill) + format.closing();
  file.write(std::as_bytes(std::span(text)));
}

}  // namespace

TableFormat::TableFormat(const fs::path& path, std::vector<std::string> columns)
    : json_(is_json(path)), columns_(std::move(columns)) {}

std::string TableFormat::opening() const {
  return json_ ? "[" : fmt::format("{}\n", fmt::join(columns_, ","));
}

std::string TableFormat::rows(std::size_t count,
                              const std::function<void(std::size_t, Cells&)>& fill) const {
  std::string text;
  Cells cells;
  for (std::size_t row = 0; row < count; ++row) {
    cells.clear();
    fill(row, cells);
    if (!json_) {
      fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(cells, ","));
      continue;
    }
    text += row ? ",\n{" : "\n{";
    for (std::size_t i = 0; i < cells.size(); ++i)
      fmt::format_to(std::back_inserter(text), "{}\"{}\":{}", i ? "," : "", columns_[i], cells[i]);
    text += '}';
  }
  return text;
}

std::vector<std::string> region_columns(int channels) {
  std::vector<std::string> columns = {"label", "area",  "x_min",      "y_min",
                                      "x_max", "y_max", "centroid_x", "centroid_y"};
  for (int c = 0; c < channels; ++c) columns.push_back(fmt::format("mean_{}", c));
  return columns;
}

void append_region(const RegionTable& table, std::size_t row, Cells& cells) {
  const Region& region = table.regions[row];
  cells.insert(cells.end(), {double(region.label), double(region.area), double(region.x_min),
                             double(region.y_min), double(region.x_max), double(region.y_max),
                             region.centroid_x, region.centroid_y});
  const double* const means = &table.means[row * table.channels];
  cells.insert(cells.end(), means, means + table.channels);
}

void check_table_format(const fs::path& path) { is_json(path); }

void write_table(io::AtomicFile& file, const RegionTable& table) {
  write_rows(file, region_columns(table.channels), table.regions.size(),
             [&](std::size_t row, Cells& cells) { append_region(table, row, cells); });
}

void write_table(io::AtomicFile& file, std::span<const Adjacency> pairs) {
  write_rows(file, {"a", "b", "length"}, pairs.size(), [&](std::size_t row, Cells& cells) {
    cells = {double(pairs[row].a), double(pairs[row].b), double(pairs[row].length)};
  });
}

}  // namespace felzen::jobs
