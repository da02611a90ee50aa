find_package(OpenSSL REQUIRED COMPONENTS Crypto)
add_library(felzen_expected_labels OBJECT expected_labels.cpp)
target_compile_definitions(felzen_expected_labels PRIVATE FELZEN_DATA_DIR="${FELZEN_DATA_DIR}"
  FELZEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(felzen_expected_labels PUBLIC felzen_io OpenSSL::Crypto GTest::gtest_main)

add_executable(felzen_photograph_tests expected_labels_test.cpp)
target_link_libraries(felzen_photograph_tests felzen_expected_labels felzen_host_flood felzen_test_support felzen)
gtest_discover_tests(felzen_photograph_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 1800)

add_executable(felzen_emulated_photograph_tests emulated_test.cpp)
target_link_libraries(felzen_emulated_photograph_tests felzen_expected_labels felzen_emulated)
gtest_discover_tests(felzen_emulated_photograph_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 1800)

if(FELZEN_OPENCV_XIMGPROC)
  add_executable(felzen_opencv_tests opencv_test.cpp)
  target_compile_definitions(felzen_opencv_tests
    PRIVATE FELZEN_SAMPLE="${PROJECT_SOURCE_DIR}/docs/sample.jpg")
  target_include_directories(felzen_opencv_tests SYSTEM PRIVATE ${FELZEN_OPENCV_INCLUDE_DIR})
  target_link_libraries(felzen_opencv_tests felzen_test_support felzen GTest::gtest_main
    ${FELZEN_OPENCV_CORE} ${FELZEN_OPENCV_IMGCODECS} ${FELZEN_OPENCV_XIMGPROC})
  gtest_discover_tests(felzen_opencv_tests DISCOVERY_TIMEOUT 60)
endif()
