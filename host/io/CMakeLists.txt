find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FELZEN_CODECS REQUIRED IMPORTED_TARGET GLOBAL
  libjpeg libpng libtiff-4>=4.5 libwebp libwebpdemux libdeflate)

add_library(felzen_io STATIC
  atomic_file.cpp bytes.cpp decode.cpp file_error.cpp file_list.cpp mask.cpp module.cpp
  orientation.cpp pixels.cpp read_image.cpp read_labels.cpp write_labels.cpp write_picture.cpp
  formats/apng.cpp formats/canvas.cpp formats/decoder.cpp formats/gif.cpp formats/jpeg.cpp
  formats/label_deflater.cpp formats/npy.cpp formats/opencv.cpp formats/png.cpp
  formats/png_chunks.cpp formats/png_encoder.cpp formats/pnm.cpp formats/tiff.cpp
  formats/tiff_encoder.cpp formats/tiff_file.cpp formats/tiff_geo.cpp formats/tiff_samples.cpp
  formats/webp.cpp)
set_target_properties(felzen_io PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(felzen_io
  PUBLIC felzen_headers
  PRIVATE fmt::fmt GIF::GIF PkgConfig::FELZEN_CODECS ${CMAKE_DL_LIBS})

# Linking imgcodecs adds 50 ms to every start, so it is loaded only for the formats that need it.
# Debian's per-module OpenCV packages ship no CMake or pkg-config files.
find_path(FELZEN_OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(FELZEN_OPENCV_CORE opencv_core REQUIRED)
find_library(FELZEN_OPENCV_IMGCODECS opencv_imgcodecs REQUIRED)
add_library(felzen_opencv MODULE formats/opencv_module.cpp)
set_target_properties(felzen_opencv PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
target_include_directories(felzen_opencv SYSTEM PRIVATE ${FELZEN_OPENCV_INCLUDE_DIR})
target_link_libraries(felzen_opencv
  PRIVATE felzen_headers ${FELZEN_OPENCV_IMGCODECS} ${FELZEN_OPENCV_CORE})
add_dependencies(felzen_io felzen_opencv)
