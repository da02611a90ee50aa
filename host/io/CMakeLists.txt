find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(GIF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FELZEN_CODECS REQUIRED IMPORTED_TARGET GLOBAL
  libjpeg libpng libtiff-4>=4.3 libwebp libwebpdemux libdeflate zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(_module|/gdal/[^/]*)\\.cpp$")
add_library(felzen_io STATIC ${sources})
target_link_libraries(felzen_io
  PUBLIC felzen_headers
  PRIVATE felzen fmt::fmt nlohmann_json::nlohmann_json GIF::GIF PkgConfig::FELZEN_CODECS ${CMAKE_DL_LIBS})
# Where GNU's libiconv is installed, as in conda, its header hides the C library's functions.
find_library(FELZEN_ICONV iconv)
if(FELZEN_ICONV)
  target_link_libraries(felzen_io PRIVATE ${FELZEN_ICONV})
endif()

# Linking imgcodecs adds 50 ms to every start, so it is loaded only for the formats that need it.
felzen_add_module(felzen_opencv SOURCES formats/opencv_module.cpp OPENCV core imgcodecs imgproc)
add_dependencies(felzen_io felzen_opencv)

pkg_check_modules(FELZEN_GDAL REQUIRED IMPORTED_TARGET gdal>=3.4)
file(GLOB sources CONFIGURE_DEPENDS gdal/*.cpp)
felzen_add_module(felzen_gdal SOURCES ${sources} LIBRARIES PkgConfig::FELZEN_GDAL ${CMAKE_DL_LIBS})
add_dependencies(felzen_io felzen_gdal)

pkg_check_modules(FELZEN_OPENSLIDE REQUIRED IMPORTED_TARGET openslide)
felzen_add_module(felzen_slide SOURCES rasters/slide_module.cpp LIBRARIES PkgConfig::FELZEN_OPENSLIDE)
add_dependencies(felzen_io felzen_slide)
