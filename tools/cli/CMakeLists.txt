find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(felzen_commands OBJECT ${sources})
target_link_libraries(felzen_commands PUBLIC felzen_eval felzen_jobs felzen_comparison CLI11::CLI11 fmt::fmt)
add_dependencies(felzen_commands felzen_modules)
set(sample ${PROJECT_SOURCE_DIR}/docs/sample.jpg)
set_source_files_properties(bench_command.cpp PROPERTIES
  COMPILE_DEFINITIONS FELZEN_SAMPLE="${sample}" OBJECT_DEPENDS ${sample})
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(felzen_commands PRIVATE -O1)
# Modules are found through RPATH: RUNPATH is not searched when a sanitizer wraps dlopen.
target_link_options(felzen_commands INTERFACE LINKER:--disable-new-dtags)

add_executable(felzen_cli)
target_link_libraries(felzen_cli PRIVATE felzen_commands)
file(RELATIVE_PATH to_modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/felzen)
set_target_properties(felzen_cli PROPERTIES
  OUTPUT_NAME felzen
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  BUILD_RPATH $ORIGIN
  INSTALL_RPATH $ORIGIN/${to_modules})
install(TARGETS felzen_cli DESTINATION ${FELZEN_COMMAND_DIR})
