include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/felzen)
install(TARGETS felzen EXPORT felzen-targets)
install(DIRECTORY include/felzen TYPE INCLUDE)
install(EXPORT felzen-targets NAMESPACE felzen:: DESTINATION ${package_dir})
configure_file(tools/cmake/felzen-config.cmake.in felzen-config.cmake @ONLY)
write_basic_package_version_file(felzen-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/felzen-config.cmake
              ${PROJECT_BINARY_DIR}/felzen-config-version.cmake
        DESTINATION ${package_dir})
