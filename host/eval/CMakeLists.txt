find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FELZEN_MATIO REQUIRED IMPORTED_TARGET matio)

add_library(felzen_eval STATIC
  boxes.cpp evaluate.cpp plot.cpp report.cpp summary.cpp sweep.cpp
  files/box_file.cpp files/folders.cpp files/segmentations.cpp
  metrics/assignment.cpp metrics/boundaries.cpp metrics/boundary_match.cpp metrics/entropy.cpp
  metrics/image_scorer.cpp metrics/overlap.cpp metrics/partition.cpp)
target_link_libraries(felzen_eval
  PUBLIC felzen felzen_io
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

# matio brings HDF5, which would slow every start, so it is loaded only for .mat files.
felzen_add_module(felzen_matio SOURCES files/matio_module.cpp LIBRARIES PkgConfig::FELZEN_MATIO)
add_dependencies(felzen_eval felzen_matio)
