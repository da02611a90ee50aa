#include "host/jobs/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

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

// Every cell is a number, so nothing needs quoting. JSON is a list of objects, one per row.
template <class Row>
void write_rows(io::AtomicFile& file, const std::vector<std::string>& columns, std::size_t rows,
                const Row& fill_row) {
  const bool json = is_json(file.path());
  std::string text = json ? "[" : fmt::format("{}\n", fmt::join(columns, ","));
  std::vector<double> cells;
  for (std::size_t row = 0; row < rows; ++row) {
    fill_row(row, cells);
    if (!json) {
      fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(cells, ","));
      continue;
    }
    text += row ? ",\n{" : "\n{";
    for (std::size_t i = 0; i < cells.size(); ++i)
      fmt::format_to(std::back_inserter(text), "{}\"{}\":{}", i ? "," : "", columns[i], cells[i]);
    text += '}';
  }
  if (json) text += "\n]\n";
  file.write(std::as_bytes(std::span(text)));
}

}  // namespace

void check_table_format(const fs::path& path) { is_json(path); }

void write_table(io::AtomicFile& file, const RegionTable& table) {
  std::vector<std::string> columns = {"label", "area",  "x_min",      "y_min",
                                      "x_max", "y_max", "centroid_x", "centroid_y"};
  for (int c = 0; c < table.channels; ++c) columns.push_back(fmt::format("mean_{}", c));
  write_rows(file, columns, table.regions.size(), [&](std::size_t row, std::vector<double>& cells) {
    const Region& region = table.regions[row];
    cells = {double(region.label), double(region.area),  double(region.x_min), double(region.y_min),
             double(region.x_max), double(region.y_max), region.centroid_x,    region.centroid_y};
    const double* const means = &table.means[row * table.channels];
    cells.insert(cells.end(), means, means + table.channels);
  });
}

void write_table(io::AtomicFile& file, std::span<const Adjacency> pairs) {
  write_rows(file, {"a", "b", "length"}, pairs.size(),
             [&](std::size_t row, std::vector<double>& cells) {
               cells = {double(pairs[row].a), double(pairs[row].b), double(pairs[row].length)};
             });
}

}  // namespace felzen::jobs
