// libfelzen_gdal.so, which is loaded only for files that need GDAL. All of it throws `Error`.
#pragma once

#include "host/io/layer.hpp"
#include "host/io/module.hpp"
#include "host/io/rasters/raster.hpp"

namespace felzen::io {

struct GdalModule {
  Raster (*open_raster)(const std::string& path, int level);
  Place (*place_of_tiff)(const std::string& tiff);
  void (*write_layer)(const Layer& layer, const char* driver, const std::string& path);
};

inline const GdalModule& gdal() {
  static const auto* const kModule =
      static_cast<const GdalModule*>(module_symbol("libfelzen_gdal.so", "felzen_gdal_module"));
  return *kModule;
}

}  // namespace felzen::io
