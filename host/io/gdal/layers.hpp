#pragma once

#include "host/io/gdal/module.hpp"

namespace felzen::io {

Place place_of_tiff(const std::string& tiff);
void write_layer(const Layer& layer, const char* driver, const std::string& path);

}  // namespace felzen::io
