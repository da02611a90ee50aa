#include "host/io/gdal/layers.hpp"
#include "host/io/gdal/rasters.hpp"

extern "C" const felzen::io::GdalModule felzen_gdal_module = {
    felzen::io::open_raster, felzen::io::place_of_tiff, felzen::io::write_layer};
