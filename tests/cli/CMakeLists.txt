# The command, as its users run it.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -m pytest -q -rs -p no:cacheprovider ${suite})
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "FELZEN=$<TARGET_FILE:felzen_cli>;FELZEN_DATA_DIR=${FELZEN_DATA_DIR}")
endforeach()
