# The command, as its users run it.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The same programs on the emulated GPU. Taking that core whole leaves nothing for the real one.
function(felzen_add_emulated target objects)
  add_executable(${target} $<TARGET_OBJECTS:felzen_emulated>)
  # The C++ library comes first, or an older GCC's copies of its templates would pull in real kernels.
  target_link_libraries(${target} -Wl,--no-as-needed,-lstdc++ ${objects})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH $ORIGIN)
endfunction()
felzen_add_emulated(felzen_emulated_cli felzen_commands)
felzen_add_emulated(felzen_emulated_tuning felzen_tuning)

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -m pytest -q -rs -p no:cacheprovider ${suite})
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "FELZEN=$<TARGET_FILE:felzen_cli>;FELZEN_DATA_DIR=${FELZEN_DATA_DIR}")
endforeach()
