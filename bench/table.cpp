#include "bench/table.hpp"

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
  return printed("%-10s %-25s %9s %9s %8s %8s %5s %-9s %s\n", "size", "engine", "median ms",
                 "p99 ms", "frames/s", "segments", "B/px", "labels", "stages, ms");
}

std::string table_line(const Row& row) {
  const char* verdict = "reference";
  if (row.labels_match) verdict = *row.labels_match ? "match" : "differ";
  std::string line =
      printed("%-10s %-25s %9.3f %9.3f %8.1f %8d %5s %-9s",
              printed("%dx%d", row.size.width, row.size.height).c_str(), row.engine.c_str(),
              row.median_ms, row.p99_ms, 1000 / row.median_ms, row.segments,
              row.bytes_per_pixel ? printed("%.0f", *row.bytes_per_pixel).c_str() : "", verdict);
  for (const StageTime& stage : row.stages)
    if (stage.ms >= 0.005) line += printed(" %s %.2f,", stage.name, stage.ms);
  return line.substr(0, line.find_last_not_of(", ") + 1) + '\n';
}

}  // namespace felzen::bench
