add_library(felzen_test_support STATIC support/inputs.cpp support/oracle.cpp)
target_link_libraries(felzen_test_support PUBLIC felzen_headers)
felzen_use_exact_arithmetic(felzen_test_support)

file(GLOB library_tests CONFIGURE_DEPENDS library/*.cpp)
file(GLOB gpu_tests CONFIGURE_DEPENDS gpu/*.cpp)
add_library(felzen_library_cases OBJECT ${library_tests})
target_link_libraries(felzen_library_cases PUBLIC felzen_test_support)
add_executable(felzen_library_tests)
target_link_libraries(felzen_library_tests felzen_library_cases felzen_test_support felzen)
if(FELZEN_CUDA)
  target_sources(felzen_library_tests PRIVATE ${gpu_tests})
  target_link_libraries(felzen_library_tests CUDA::cudart_static)
endif()

find_package(GTest REQUIRED)
include(GoogleTest)
target_link_libraries(felzen_library_cases PUBLIC GTest::gtest_main)

# Registers a program's tests under a prefix, to run on a device.
function(felzen_discover target prefix device)
  gtest_discover_tests(${target} TEST_PREFIX ${prefix}. DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 900 ENVIRONMENT "FELZEN_TEST_DEVICE=${device}")
endfunction()

felzen_discover(felzen_library_tests cpu cpu)
felzen_discover(felzen_library_tests gpu cuda)

add_executable(felzen_process_tests process/allocation_test.cpp process/fork_test.cpp)
target_link_libraries(felzen_process_tests felzen_test_support felzen GTest::gtest_main)
felzen_discover(felzen_process_tests cpu cpu)

add_executable(felzen_flood_tests flood/flood_test.cpp)
target_link_libraries(felzen_flood_tests felzen_host_flood felzen_test_support felzen GTest::gtest_main)
felzen_discover(felzen_flood_tests host cpu)

add_subdirectory(emulator)

add_test(NAME package.InstallsAndIsFound COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check
         ${PROJECT_BINARY_DIR} "${CMAKE_CXX_FLAGS}")
if(FELZEN_CLI)
  add_subdirectory(io)
  add_subdirectory(eval)
  add_subdirectory(photographs)
  add_subdirectory(cli)
endif()
