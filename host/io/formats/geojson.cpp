#include <fmt/compile.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/io/formats/encoder.hpp"

namespace felzen::io {
namespace {

class GeoJson {
 public:
  explicit GeoJson(const Layer& layer) : layer_(layer) {}

  std::string encode() && {
    const Place& place = layer_.place;
    add(R"({"type":"FeatureCollection",)");
    // RFC 7946 allows only longitude and latitude, but GDAL and QGIS heed this older member.
    if (!place.wkt.empty() && place.urn != "urn:ogc:def:crs:EPSG::4326") {
      const nlohmann::json name = place.urn.empty() ? place.wkt : place.urn;
      add(R"("crs":{"type":"name","properties":{"name":)" +
          name.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "}},");
    }
    add(R"("features":)");
    add_list(0, std::ssize(layer_.polygons.labels), [&](std::int64_t i) { add_feature(i); });
    add("}\n");
    return fmt::to_string(text_);
  }

 private:
  void add(std::string_view piece) { text_.append(piece); }

  void add_number(double number) {
    if (std::abs(number) < 1e9 && number == int(number))
      fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), int(number));
    else
      fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), number);
  }

  void add_list(std::int64_t begin, std::int64_t end, const auto& add_item) {
    add("[");
    for (std::int64_t i = begin; i < end; ++i) {
      if (i > begin) add(",");
      add_item(i);
    }
    add("]");
  }

  void add_polygon(std::int64_t polygon) {
    const std::vector<std::int64_t>& rings = layer_.polygons.polygon_offsets;
    add_list(rings[polygon], rings[polygon + 1], [&](std::int64_t ring) {
      std::string_view opening = "[[";
      layer_.for_each_point(ring, [&](double x, double y) {
        add(std::exchange(opening, "],["));
        add_number(x);
        add(",");
        add_number(y);
      });
      add("]]");
    });
  }

  void add_feature(std::int64_t feature) {
    cells_.clear();
    layer_.fill(feature, cells_);
    add("\n{\"type\":\"Feature\",\"properties\":{");
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      add(i ? ",\"" : "\"");
      add(layer_.columns[i].name);
      add("\":");
      add_number(cells_[i]);
    }
    const std::int64_t begin = layer_.polygons.feature_offsets[feature];
    const std::int64_t end = layer_.polygons.feature_offsets[feature + 1];
    if (end - begin == 1) {
      add(R"(},"geometry":{"type":"Polygon","coordinates":)");
      add_polygon(begin);
    } else {
      add(R"(},"geometry":{"type":"MultiPolygon","coordinates":)");
      add_list(begin, end, [&](std::int64_t polygon) { add_polygon(polygon); });
    }
    add("}}");
  }

  const Layer& layer_;
  fmt::memory_buffer text_;
  std::vector<double> cells_;
};

}  // namespace

std::string encode_geojson(const Layer& layer) { return GeoJson(layer).encode(); }

}  // namespace felzen::io
