#include "host/jobs/outputs/tables.hpp"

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

std::string whole_table(const fs::path& path, std::vector<std::string> columns, std::size_t count,
                        const std::function<void(std::size_t, Cells&)>& fill) {
  const TableFormat format(path, std::move(columns));
  return format.opening() + format.rows(count, fill) + format.closing();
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
  for (const char* measure : {"mean", "std", "min", "max"})
    for (int c = 0; c < channels; ++c) columns.push_back(fmt::format("{}_{}", measure, c));
  columns.emplace_back("perimeter");
  return columns;
}

bool is_count(std::string_view column) {
  return !column.starts_with("centroid") && !std::isdigit(column.back());
}

void append_region(const RegionTable& table, std::size_t row, Cells& cells) {
  const Region& region = table.regions[row];
  cells.insert(cells.end(), {double(region.label), double(region.area), double(region.x_min),
                             double(region.y_min), double(region.x_max), double(region.y_max),
                             region.centroid_x, region.centroid_y});
  for (const auto* values : {&table.means, &table.deviations, &table.minima, &table.maxima})
    cells.append_range(std::span(*values).subspan(row * table.channels, table.channels));
  cells.push_back(double(region.perimeter));
}

void check_table_format(const fs::path& path) { is_json(path); }

std::string encode_table(const fs::path& path, const RegionTable& table) {
  return whole_table(path, region_columns(table.channels), table.regions.size(),
                     [&](std::size_t row, Cells& cells) { append_region(table, row, cells); });
}

std::string encode_table(const fs::path& path, const BorderTable& table) {
  return whole_table(path, {"a", "b", "length", "contrast"}, table.pairs.size(),
                     [&](std::size_t row, Cells& cells) {
                       const auto [a, b, length] = table.pairs[row];
                       cells = {double(a), double(b), double(length), table.contrasts[row]};
                     });
}

std::string encode_table(const fs::path& path, std::span<const Box> boxes) {
  return whole_table(path, {"x_min", "y_min", "x_max", "y_max"}, boxes.size(),
                     [&](std::size_t row, Cells& cells) {
                       const auto [x_min, y_min, x_max, y_max] = boxes[row];
                       cells = {double(x_min), double(y_min), double(x_max), double(y_max)};
                     });
}

}  // namespace felzen::jobs
