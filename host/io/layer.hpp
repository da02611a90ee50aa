// Polygons with attributes, as GIS programs take them.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include <felzen/shapes.hpp>

namespace felzen::io {

/// Where an image's pixels lie on a map. By default they are their own coordinates.
struct Place {
  std::array<double, 6> transform{0, 1, 0, 0, 0, 1};  ///< In GDAL's order.
  std::string wkt{};                                  ///< Empty where the system is unknown.
  std::string urn{};                                  ///< Its name, if an authority gave it one.

  std::array<double, 2> of(Polygons::Point corner) const {
    return {transform[0] + transform[1] * corner.x + transform[2] * corner.y,
            transform[3] + transform[4] * corner.x + transform[5] * corner.y};
  }
  /// Whether rings must be reversed for shells to run anticlockwise on the map.
  bool mirrors() const { return transform[1] * transform[5] < transform[2] * transform[4]; }
};

struct Layer {
  struct Column {
    std::string name;
    bool whole;
  };

  /// Gives some more features, until the next call, and null after the last.
  std::function<const Polygons*()> next;
  Place place;
  std::vector<Column> columns;
  /// Appends a feature's value for each column.
  std::function<void(std::int32_t label, std::vector<double>& cells)> fill;

  /// Calls `visit(x, y)` for a ring's points on the map.
  void for_each_point(std::span<const Polygons::Point> points, const auto& visit) const {
    const bool reversed = place.mirrors();
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto [x, y] = place.of(points[reversed ? points.size() - 1 - i : i]);
      visit(x, y);
    }
  }
};

}  // namespace felzen::io
