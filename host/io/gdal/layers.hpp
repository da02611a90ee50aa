#pragma once

#include "host/io/gdal/module.hpp"

namespace felzen::io {

Place place_of_tiff(const std::string& tiff);
void encode_layer(const Layer& layer, const char* driver, std::span<const std::string> extensions,
                  const std::function<void(std::string_view)>& write);

}  // namespace felzen::io
