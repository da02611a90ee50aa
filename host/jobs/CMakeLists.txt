find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(felzen_jobs STATIC ${sources})
target_link_libraries(felzen_jobs
  PUBLIC felzen felzen_io nlohmann_json::nlohmann_json TBB::tbb
  PRIVATE fmt::fmt)
