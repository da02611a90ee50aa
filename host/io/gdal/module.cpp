#include "host/io/gdal/layers.hpp"

extern "C" const felzen::io::GdalModule felzen_gdal_module = {felzen::io::place_of_tiff,
                                                              felzen::io::encode_layer};
