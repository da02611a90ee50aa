// Region tables as CSV or JSON, by the file's extension.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <felzen/proposals.hpp>
#include <felzen/shapes.hpp>
#include <felzen/volume.hpp>

#include "host/io/atomic_file.hpp"
#include "host/io/image.hpp"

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
void stage_table(const std::filesystem::path& path, const RegionTable& table,
                 io::StagedFiles& staged);
void stage_table(const std::filesystem::path& path, const VolumeTable& table,
                 io::StagedFiles& staged);
void stage_table(const std::filesystem::path& path, const BorderTable& table,
                 io::StagedFiles& staged);
void stage_table(const std::filesystem::path& path, std::span<const Adjacency> pairs,
                 io::StagedFiles& staged);
void stage_table(const std::filesystem::path& path, std::span<const Box> boxes,
                 io::StagedFiles& staged);

/// Features with the table's rows as attributes. `next` is as in `io::Layer`.
void stage_polygons(const std::filesystem::path& path, std::function<const Polygons*()> next,
                    const RegionTable& table, const io::GeoTags* georeferencing,
                    io::StagedFiles& staged);

}  // namespace felzen::jobs
