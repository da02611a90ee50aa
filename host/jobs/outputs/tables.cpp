#include "host/jobs/outputs/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/write_layer.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

bool is_json(const fs::path& path) {
  const std::string extension = io::lower_case_extension(path);
  if (extension == ".json") return true;
  if (extension == ".csv") return false;
  throw io::FileError(path, "a table must be .csv or .json");
}

void stage_rows(const fs::path& path, io::StagedFiles& staged, std::vector<std::string> columns,
                std::size_t count, const std::function<void(std::size_t, Cells&)>& fill) {
  constexpr std::size_t kRowsAtOnce = 10'000;
  const TableFormat format(path, std::move(columns));
  io::AtomicFile& file = staged.emplace_back(path);
  const auto write = [&](const std::string& text) { file.write(std::as_bytes(std::span(text))); };
  write(format.opening());
  for (std::size_t first = 0; first < count; first += kRowsAtOnce)
    write((first ? format.separator() : "") +
          format.rows(std::min(kRowsAtOnce, count - first),
                      [&](std::size_t row, Cells& cells) { fill(first + row, cells); }));
  write(format.closing());
  file.finish();
}

bool holds_whole_numbers(std::string_view column) {
  return !column.starts_with("centroid") && !std::isdigit(column.back());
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

void stage_table(const fs::path& path, const RegionTable& table, io::StagedFiles& staged) {
  stage_rows(path, staged, region_columns(table.channels), table.regions.size(),
             [&](std::size_t row, Cells& cells) { append_region(table, row, cells); });
}

void stage_table(const fs::path& path, const BorderTable& table, io::StagedFiles& staged) {
  stage_rows(path, staged, {"a", "b", "length", "contrast"}, table.pairs.size(),
             [&](std::size_t row, Cells& cells) {
               const auto [a, b, length] = table.pairs[row];
               cells = {double(a), double(b), double(length), table.contrasts[row]};
             });
}

void stage_table(const fs::path& path, std::span<const Box> boxes, io::StagedFiles& staged) {
  stage_rows(path, staged, {"x_min", "y_min", "x_max", "y_max"}, boxes.size(),
             [&](std::size_t row, Cells& cells) {
               const auto [x_min, y_min, x_max, y_max] = boxes[row];
               cells = {double(x_min), double(y_min), double(x_max), double(y_max)};
             });
}

void stage_table(const fs::path& path, const VolumeTable& table, io::StagedFiles& staged) {
  std::vector<std::string> columns = region_columns(table.channels);
  columns.insert(columns.end(), {"z_min", "z_max", "centroid_z"});
  stage_rows(path, staged, columns, table.regions.size(), [&](std::size_t row, Cells& cells) {
    append_region(table, row, cells);
    const auto [least, greatest, centroid] = table.depths[row];
    cells.insert(cells.end(), {double(least), double(greatest), centroid});
  });
}

void stage_table(const fs::path& path, std::span<const Adjacency> pairs, io::StagedFiles& staged) {
  stage_rows(path, staged, {"a", "b", "length"}, pairs.size(), [&](std::size_t row, Cells& cells) {
    cells = {double(pairs[row].a), double(pairs[row].b), double(pairs[row].length)};
  });
}

void stage_polygons(const fs::path& path, std::function<const Polygons*()> next,
                    const RegionTable& table, const io::GeoTags* georeferencing,
                    io::StagedFiles& staged) {
  const auto fill = [&](std::int32_t label, Cells& cells) {
    const auto row = std::ranges::lower_bound(table.regions, label, {}, &Region::label);
    if (row == table.regions.end() || row->label != label)
      throw InvalidInput("a segment lies wholly where the image is masked");
    append_region(table, row - table.regions.begin(), cells);
  };
  io::Layer layer{std::move(next),
                  io::naming_file(path, [&] { return io::place_of(georeferencing); }),
                  {},
                  fill};
  for (const std::string& name : region_columns(table.channels))
    layer.columns.push_back({name, holds_whole_numbers(name)});
  io::stage_layer(path, layer, staged);
}

}  // namespace felzen::jobs
