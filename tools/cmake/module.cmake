add_custom_target(felzen_modules)

# A library that the command loads only when it needs it, because loading it is slow.
function(felzen_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;LIBRARIES;OPENCV")
  add_library(${target} MODULE ${module_SOURCES})
  target_link_libraries(${target} PRIVATE felzen_headers ${module_LIBRARIES})
  # Debian's per-module OpenCV packages ship no CMake or pkg-config files.
  foreach(part ${module_OPENCV})
    string(TOUPPER FELZEN_OPENCV_${part} library)
    find_library(${library} opencv_${part} REQUIRED)
    find_path(FELZEN_OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
    target_include_directories(${target} SYSTEM PRIVATE ${FELZEN_OPENCV_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${${library}})
  endforeach()
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(felzen_modules ${target})
  install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/felzen)
endfunction()
