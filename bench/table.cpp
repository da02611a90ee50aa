#include "bench/table.hpp"

#include <algorithm>
#include <cstdio>

namespace felzen::bench {
namespace {

template <class... Arguments>
std::string printed(const char* format, Arguments... arguments) {
  char text[256];
  std::snprintf(text, sizeof text, format, arguments...);
  return text;
}

}  // namespace

std::string table_header() {
  return printed("%-10s %-25s %9s %9s %8s %8s %8s %5s %-9s %s\n", "size", "engine", "median ms",
                 "p99 ms", "frames/s", "speed-up", "segments", "B/px", "labels", "stages, ms");
}

std::string table_line(const Row& row) {
  const char* verdict = "reference";
  if (row.labels_match) verdict = *row.labels_match ? "match" : "differ";
  std::string line =
      printed("%-10s %-25s %9.3f %9.3f %8.1f %7.1fx %8d %5s %-9s",
              printed("%dx%d", row.size.width, row.size.height).c_str(), row.engine.c_str(),
              row.median_ms, row.p99_ms, 1000 / row.median_ms, row.speed_up, row.segments,
              row.bytes_per_pixel ? printed("%.0f", *row.bytes_per_pixel).c_str() : "", verdict);
  for (const StageTime& stage : row.stages)
    if (stage.ms >= 0.005) line += printed(" %s %.2f,", stage.name, stage.ms);
  return line.substr(0, line.find_last_not_of(", ") + 1) + '\n';
}

std::string table_notes(std::span<const Row> rows) {
  const auto peer_differs = [](const Row& row) { return row.is_peer && row.labels_match == false; };
  std::string notes = std::ranges::any_of(rows, &Row::is_peer)
                          ? "The speed-up is over OpenCV, which has 4 neighbours per pixel.\n"
                          : "The speed-up is over one CPU thread.\n";
  if (std::ranges::any_of(rows, peer_differs))
    notes +=
        "OpenCV's labels can differ from those of the row above it, since its sort leaves equal\n"
        "weights in any order and its blur rounds the last bit differently. Either can change\n"
        "which of two edges comes first, and so move a border.\n";
  return notes;
}

}  // namespace felzen::bench
