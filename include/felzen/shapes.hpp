// Segments as polygons and as run-length masks. Labels are in host memory, need not be consecutive,
// and are left out where they are negative.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <felzen/image.hpp>
#include <felzen/proposals.hpp>

namespace felzen {

/// A multipolygon for each label, in GeoArrow's layout: each list of offsets says where its items
/// start in the list before it, and ends with that list's length.
struct Polygons {
  /// A corner of pixels. Pixel (x, y) reaches from there to (x + 1, y + 1).
  struct Point {
    std::int32_t x;
    std::int32_t y;
    bool operator==(const Point&) const = default;
  };

  std::vector<Point> points;
  /// A ring ends with its first point. Shells have a positive signed area, and holes a negative.
  std::vector<std::int64_t> ring_offsets{0};
  /// A polygon is a piece whose pixels hang together by their sides. Its first ring is its shell.
  std::vector<std::int64_t> polygon_offsets{0};
  std::vector<std::int64_t> feature_offsets{0};
  std::vector<std::int32_t> labels;  ///< Of each feature, ascending.

  std::span<const Point> ring(std::int64_t i) const {
    return {points.data() + ring_offsets[i], points.data() + ring_offsets[i + 1]};
  }
};

/// Every feature is valid by the OGC's rules, and neighbours have the same points along the border
/// that they share. That stays so when `simplify` lets outlines move by up to that many pixels.
Polygons trace_polygons(const ConstLabelView& labels, double simplify = 0);

/// Traces labels that come some rows at a time, and holds only the segments that are under way.
/// Each must have a pixel in every row from its first to its last, as a connected one has.
class PolygonStream {
 public:
  PolygonStream();
  ~PolygonStream();

  /// Returns the segments that have ended. A straight side has no point where its neighbour
  /// changes.
  Polygons add(const ConstLabelView& rows, bool last);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// One segment in COCO's compressed run-length encoding.
struct RunLengthMask {
  std::int32_t label = 0;
  std::string counts;
  std::int64_t area = 0;
  /// COCO's bounding box.
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// By ascending label.
std::vector<RunLengthMask> encode_masks(const ConstLabelView& labels);
/// Each proposal's region, labelled with its place in the ranking. They need
/// `SearchOptions::masks`.
std::vector<RunLengthMask> encode_masks(const Proposals& proposals);

}  // namespace felzen
