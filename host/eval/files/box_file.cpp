#include "host/eval/files/box_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "host/base/text.hpp"
#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"

namespace felzen::eval {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  constexpr std::string_view kPadding = " \r\"\xef\xbb\xbf";
  std::vector<std::string_view> parts;
  for (const auto range : std::views::split(text, separator)) {
    std::string_view part(range);
    part.remove_prefix(std::min(part.find_first_not_of(kPadding), part.size()));
    parts.push_back(part.substr(0, part.find_last_not_of(kPadding) + 1));
  }
  return parts;
}

}  // namespace

std::vector<Box> read_boxes(const std::filesystem::path& path) {
  const io::FileBytes file = io::naming_file(path, [&] { return io::read_bytes(path); });
  const std::vector<std::string_view> lines = split(file.text(), '\n');
  const std::string_view first = lines.empty() ? "" : lines[0];
  const char separator = first.contains(';') ? ';' : ',';
  const std::vector<std::string_view> header = split(first, separator);
  std::array<std::size_t, 4> columns{};
  for (std::size_t i = 0; const std::string_view name : {"x_min", "y_min", "x_max", "y_max"}) {
    const auto column = std::ranges::find(header, name);
    if (column == header.end())
      throw io::FileError(path, "its first line names no column " + std::string(name));
    columns[i++] = column - header.begin();
  }

  std::vector<Box> boxes;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    if (lines[line].empty()) continue;
    const std::vector<std::string_view> cells = split(lines[line], separator);
    const auto fault = [&](const char* cause) {
      return io::FileError(path, "line " + to_text(line + 1) + cause);
    };
    const auto end = [&](std::size_t i) {
      const auto number =
          columns[i] < cells.size() ? io::to_number(cells[columns[i]]) : std::nullopt;
      if (!number || !(std::abs(*number) < 1e9)) throw fault(" lacks a number");
      return int(std::lround(*number));
    };
    const Box& box = boxes.emplace_back(end(0), end(1), end(2), end(3));
    if (box.x_min > box.x_max || box.y_min > box.y_max) throw fault(" ends before it starts");
  }
  return boxes;
}

}  // namespace felzen::eval
