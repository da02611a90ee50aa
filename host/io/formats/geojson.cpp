#include <fmt/compile.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/io/write_layer.hpp"

namespace felzen::io {
namespace {

class GeoJson {
 public:
  GeoJson(const Layer& layer, AtomicFile& file) : layer_(layer), file_(file) {}

  void write() {
    const Place& place = layer_.place;
    add(R"({"type":"FeatureCollection",)");
    // RFC 7946 allows only longitude and latitude, but GDAL and QGIS heed this older member.
    if (!place.wkt.empty() && place.urn != "urn:ogc:def:crs:EPSG::4326") {
      const nlohmann::json name = place.urn.empty() ? place.wkt : place.urn;
      add(R"("crs":{"type":"name","properties":{"name":)" +
          name.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "}},");
    }
    add(R"("features":[)");
    for (std::string_view separator; (polygons_ = layer_.next()); flush()) {
      for (std::size_t i = 0; i < polygons_->labels.size(); ++i) {
        add(std::exchange(separator, ","));
        add_feature(i);
      }
    }
    add("]}\n");
    flush();
  }

 private:
  void flush() {
    file_.write(std::as_bytes(std::span(text_.data(), text_.size())));
    text_.clear();
  }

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
    const std::vector<std::int64_t>& rings = polygons_->polygon_offsets;
    add_list(rings[polygon], rings[polygon + 1], [&](std::int64_t ring) {
      std::string_view opening = "[[";
      layer_.for_each_point(polygons_->ring(ring), [&](double x, double y) {
        add(std::exchange(opening, "],["));
        add_number(x);
        add(",");
        add_number(y);
      });
      add("]]");
    });
  }

  void add_feature(std::size_t feature) {
    cells_.clear();
    layer_.fill(polygons_->labels[feature], cells_);
    add("\n{\"type\":\"Feature\",\"properties\":{");
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      add(i ? ",\"" : "\"");
      add(layer_.columns[i].name);
      add("\":");
      add_number(cells_[i]);
    }
    const std::int64_t begin = polygons_->feature_offsets[feature];
    const std::int64_t end = polygons_->feature_offsets[feature + 1];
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
  AtomicFile& file_;
  const Polygons* polygons_ = nullptr;
  fmt::memory_buffer text_;
  std::vector<double> cells_;
};

}  // namespace

void write_geojson(const Layer& layer, AtomicFile& file) { GeoJson(layer, file).write(); }

}  // namespace felzen::io
