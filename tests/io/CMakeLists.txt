find_package(GTest REQUIRED)
find_package(GIF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FELZEN_WEBPMUX REQUIRED IMPORTED_TARGET libwebpmux)
include(GoogleTest)

add_executable(felzen_io_tests
  changing_file_test.cpp files_test.cpp free_memory_test.cpp jpeg_test.cpp labels_test.cpp
  npy_test.cpp other_formats_test.cpp png_test.cpp shared_data_test.cpp support.cpp tiff_test.cpp)
target_compile_definitions(felzen_io_tests PRIVATE FELZEN_DATA_DIR="${FELZEN_DATA_DIR}")
target_include_directories(felzen_io_tests SYSTEM PRIVATE ${FELZEN_OPENCV_INCLUDE_DIR})
target_link_libraries(felzen_io_tests PRIVATE
  felzen_io felzen_jobs GTest::gtest_main GIF::GIF PkgConfig::FELZEN_CODECS PkgConfig::FELZEN_WEBPMUX
  ${FELZEN_OPENCV_IMGCODECS} ${FELZEN_OPENCV_CORE})
# RPATH rather than RUNPATH, which is not searched when a sanitizer wraps dlopen.
set_target_properties(felzen_io_tests PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:felzen_opencv>)
target_link_options(felzen_io_tests PRIVATE LINKER:--disable-new-dtags)
gtest_discover_tests(felzen_io_tests DISCOVERY_TIMEOUT 60
                     PROPERTIES ENVIRONMENT OPENCV_IO_ENABLE_OPENEXR=1)
