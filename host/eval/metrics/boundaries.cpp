#include "host/eval/metrics/boundaries.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace felzen::eval {
namespace {

// Bit i of `around` is the neighbour i eighths of a turn anticlockwise from east.
constexpr bool is_removable(unsigned around, int pass) {
  const auto at = [&](int i) { return bool(around >> (i + 4 * pass) % 8 & 1); };
  int crossings = 0;
  int pairs_from_sides = 0;
  int pairs_from_corners = 0;
  for (int i = 0; i < 8; i += 2) {
    crossings += !at(i) && (at(i + 1) || at(i + 2));
    pairs_from_sides += at(i) || at(i + 1);
    pairs_from_corners += at(i + 1) || at(i + 2);
  }
  const int neighbours = std::min(pairs_from_sides, pairs_from_corners);
  const bool kept_for_other_pass = at(0) && (at(1) || at(2) || !at(7));
  return crossings == 1 && (neighbours == 2 || neighbours == 3) && !kept_for_other_pass;
}

constexpr auto kRemovable = [] {
  std::array<std::array<bool, 256>, 2> table{};
  for (int pass = 0; pass < 2; ++pass)
    for (unsigned around = 0; around < 256; ++around)
      table[pass][around] = is_removable(around, pass);
  return table;
}();

// `map` has an empty frame. After its first turn, a pass need only look beside the pixels that
// went in the last two.
void thin(BoundaryMap& map, std::ptrdiff_t stride, std::span<const Point> points) {
  const std::array<std::ptrdiff_t, 8> ring = {1,  1 - stride, -stride, -1 - stride,
                                              -1, stride - 1, stride,  stride + 1};
  std::array<std::vector<std::uint8_t*>, 2> suspects;
  for (const auto [x, y] : points) suspects[0].push_back(&map[y * stride + x]);
  suspects[1] = suspects[0];
  std::vector<std::uint8_t*> removed;
  for (int turn = 0; !suspects[0].empty() || !suspects[1].empty(); ++turn) {
    const int pass = turn % 2;
    removed.clear();
    for (std::uint8_t* const pixel : suspects[pass]) {
      unsigned around = 0;
      for (int i = 0; i < 8; ++i) around |= unsigned{pixel[ring[i]]} << i;
      if (*pixel && kRemovable[pass][around]) removed.push_back(pixel);
    }
    suspects[pass].clear();
    std::erase_if(removed, [](std::uint8_t* pixel) { return !std::exchange(*pixel, 0); });
    for (std::uint8_t* const pixel : removed) {
      for (const std::ptrdiff_t step : ring) {
        if (!pixel[step]) continue;
        suspects[pass].push_back(pixel + step);
        if (turn > 0) suspects[1 - pass].push_back(pixel + step);
      }
    }
  }
}

void mark_union(std::uint8_t* into, const std::uint8_t* from, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) into[i] |= from[i];
}

void mark_differences(std::uint8_t* into, const Partition::Run* a, const Partition::Run* b,
                      int count) {
  for (int i = 0; i < count; ++i) into[i] |= a[i].region != b[i].region;
}

}  // namespace

std::vector<Point> marked_points(const BoundaryMap& map, int width) {
  std::vector<Point> points;
  int y = 0;
  for (auto row = map.begin(); row != map.end(); row += width, ++y)
    for (int x = 0; x < width; ++x)
      if (row[x]) points.push_back({x, y});
  return points;
}

std::vector<Point> thin_boundary(const Partition& partition) {
  const int width = partition.width;
  const std::ptrdiff_t stride = width + 2;
  BoundaryMap map(stride * (partition.height + 2));
  for (int y = 0; y < partition.height; ++y) {
    const Partition::Run* const row = &partition.run_at[y * width];
    const Partition::Run* const below = y + 1 < partition.height ? row + width : row;
    std::uint8_t* const marks = &map[(y + 1) * stride + 1];
    mark_differences(marks, row, row + 1, width - 1);
    mark_differences(marks, row, below, width);
    mark_differences(marks, row, below + 1, width - 1);
  }
  std::vector<Point> points = marked_points(map, int(stride));
  thin(map, stride, points);
  std::erase_if(points, [&](Point point) { return !map[point.y * stride + point.x]; });
  for (Point& point : points) point = {point.x - 1, point.y - 1};
  return points;
}

BoundaryMap thick_boundary(const Partition& partition) {
  const int width = partition.width;
  const Partition::Run* const runs = partition.run_at.data();
  BoundaryMap map(partition.pixels());
  for (const int side : {0, 1}) {
    mark_differences(map.data() + side * width, runs, runs + width, partition.pixels() - width);
    for (int row = 0; row < partition.pixels(); row += width)
      mark_differences(map.data() + row + side, runs + row, runs + row + 1, width - 1);
  }
  return map;
}

BoundaryMap dilated(const BoundaryMap& map, int width, int radius) {
  const std::ptrdiff_t size = std::ssize(map);
  BoundaryMap wide = map;
  for (std::ptrdiff_t row = 0; row < size; row += width) {
    for (int shift = 1; shift <= std::min(radius, width - 1); ++shift) {
      mark_union(&wide[row], &map[row + shift], width - shift);
      mark_union(&wide[row + shift], &map[row], width - shift);
    }
  }
  BoundaryMap square = wide;
  for (std::ptrdiff_t shift = width; shift / width <= radius && shift < size; shift += width) {
    mark_union(square.data(), &wide[shift], size - shift);
    mark_union(&square[shift], wide.data(), size - shift);
  }
  return square;
}

}  // namespace felzen::eval
