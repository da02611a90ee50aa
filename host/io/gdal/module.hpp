// libfelzen_gdal.so, which is loaded only for files that need GDAL. All of it throws `Error`.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "host/io/layer.hpp"
#include "host/io/module.hpp"

namespace felzen::io {

struct GdalModule {
  Place (*place_of_tiff)(const std::string& tiff);
  /// Calls `write` with the content of the file of each extension.
  void (*encode_layer)(const Layer& layer, const char* driver,
                       std::span<const std::string> extensions,
                       const std::function<void(std::string_view)>& write);
};

inline const GdalModule& gdal() {
  static const auto* const kModule =
      static_cast<const GdalModule*>(module_symbol("libfelzen_gdal.so", "felzen_gdal_module"));
  return *kModule;
}

}  // namespace felzen::io
