#pragma once

#include "host/io/rasters/raster.hpp"

namespace felzen::io {

Raster open_raster(const std::string& path, int level);

}  // namespace felzen::io
