find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FELZEN_CODECS REQUIRED IMPORTED_TARGET GLOBAL
  libjpeg libpng libtiff-4>=4.3 libwebp libwebpdemux libdeflate)

add_library(felzen_io STATIC
  atomic_file.cpp bytes.cpp decode.cpp file_error.cpp file_list.cpp file_reader.cpp
  markers.cpp mask.cpp module.cpp orientation.cpp pixels.cpp read_image.cpp read_labels.cpp
  tiff_stack.cpp write_labels.cpp write_picture.cpp
  formats/apng.cpp formats/canvas.cpp formats/declared_depth.cpp formats/decoder.cpp
  formats/gif.cpp formats/jpeg.cpp formats/jpeg_padding.cpp formats/label_deflater.cpp
  formats/npy.cpp formats/npy_axes.cpp formats/opencv.cpp formats/png.cpp formats/png_chunks.cpp
  formats/png_encoder.cpp formats/pnm.cpp formats/tiff.cpp formats/tiff_depth.cpp
  formats/tiff_encoder.cpp formats/tiff_file.cpp formats/tiff_geo.cpp formats/tiff_samples.cpp
  formats/webp.cpp)
target_link_libraries(felzen_io
  PUBLIC felzen_headers
  PRIVATE fmt::fmt GIF::GIF PkgConfig::FELZEN_CODECS ${CMAKE_DL_LIBS})

# Linking imgcodecs adds 50 ms to every start, so it is loaded only for the formats that need it.
felzen_add_module(felzen_opencv SOURCES formats/opencv_module.cpp OPENCV core imgcodecs)
add_dependencies(felzen_io felzen_opencv)
