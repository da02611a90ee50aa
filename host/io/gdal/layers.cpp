#include "host/io/gdal/layers.hpp"

#include <ogrsf_frmts.h>

#include <felzen/error.hpp>

#include "host/io/gdal/session.hpp"

namespace felzen::io {
namespace {

// Without a system, a GeoPackage is taken to be in degrees, and a Shapefile would keep an old .prj.
constexpr const char* kNoSystem = R"(LOCAL_CS["Image",UNIT["unknown",1]])";

std::unique_ptr<OGRMultiPolygon> geometry_of(const Layer& layer, const Polygons& all,
                                             std::size_t feature) {
  auto geometry = std::make_unique<OGRMultiPolygon>();
  for (auto part = all.feature_offsets[feature]; part < all.feature_offsets[feature + 1]; ++part) {
    auto* const polygon = new OGRPolygon;
    geometry->addGeometryDirectly(polygon);
    for (auto i = all.polygon_offsets[part]; i < all.polygon_offsets[part + 1]; ++i) {
      auto* const ring = new OGRLinearRing;
      ring->setNumPoints(int(all.ring(i).size()), FALSE);
      int point = 0;
      layer.for_each_point(all.ring(i), [&](double x, double y) { ring->setPoint(point++, x, y); });
      polygon->addRingDirectly(ring);
    }
  }
  return geometry;
}

void write_features(const Layer& layer, OGRLayer& target, const GdalSession& session) {
  for (const auto& [name, whole] : layer.columns) {
    OGRFieldDefn field(name.c_str(), whole ? OFTInteger64 : OFTReal);
    session.check(target.CreateField(&field) == OGRERR_NONE);
  }
  std::vector<double> cells;
  while (const Polygons* const some = layer.next()) {
    for (std::size_t i = 0; i < some->labels.size(); ++i) {
      OGRFeature feature(target.GetLayerDefn());
      cells.clear();
      layer.fill(some->labels[i], cells);
      for (int column = 0; const double cell : cells) feature.SetField(column++, cell);
      feature.SetGeometryDirectly(geometry_of(layer, *some, i).release());
      session.check(target.CreateFeature(&feature) == OGRERR_NONE);
    }
  }
}

}  // namespace

Place place_of_tiff(const std::string& tiff) {
  const GdalSession session;
  const std::string name = session.scratch("place.tif");
  VSIFCloseL(VSIFileFromMemBuffer(
      name.c_str(), reinterpret_cast<GByte*>(const_cast<char*>(tiff.data())), tiff.size(), FALSE));
  const GDALDatasetUniquePtr file(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER));
  session.check(file != nullptr);
  Place place;
  const OGRSpatialReference* system = file->GetSpatialRef();
  if (GDALGetGeoTransform(file.get(), place.transform.data()) != CE_None &&
      (file->GetGCPCount() > 0 || file->GetMetadata("RPC"))) {
    system = file->GetGCPSpatialRef();
    if (!GDALGCPsToGeoTransform(file->GetGCPCount(), file->GetGCPs(), place.transform.data(),
                                FALSE))
      throw Error("the image is placed by control points or a sensor model; run gdalwarp on it");
  }
  if (!system) return place;
  char* wkt = nullptr;
  const char* const options[] = {"FORMAT=WKT2_2019", nullptr};
  system->exportToWkt(&wkt, options);
  place.wkt = wkt ? wkt : "";
  CPLFree(wkt);
  if (const char* const authority = system->GetAuthorityName(nullptr))
    place.urn =
        "urn:ogc:def:crs:" + std::string(authority) + "::" + system->GetAuthorityCode(nullptr);
  session.check();
  return place;
}

void write_layer(const Layer& layer, const char* driver, const std::string& path) {
  const GdalSession session;
  // Fixed dates make equal layers give equal files, which a resumed batch relies on.
  const CPLConfigOptionSetter date("OGR_CURRENT_DATE", "2000-01-01T00:00:00.000Z", false);
  const char* options[] = {path.ends_with(".shp") ? "DBF_DATE_LAST_UPDATE=2000-01-01" : nullptr,
                           nullptr};
  {
    OGRSpatialReference system(layer.place.wkt.empty() ? kNoSystem : layer.place.wkt.c_str());
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    const GDALDatasetUniquePtr file(GetGDALDriverManager()->GetDriverByName(driver)->Create(
        path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    session.check(file != nullptr);
    OGRLayer* const target =
        file->CreateLayer("segments", &system, wkbMultiPolygon, const_cast<char**>(options));
    session.check(target != nullptr);
    const bool in_transaction = file->StartTransaction() == OGRERR_NONE;
    write_features(layer, *target, session);
    session.check(!in_transaction || file->CommitTransaction() == OGRERR_NONE);
  }
  session.check();
}

}  // namespace felzen::io
