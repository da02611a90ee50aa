find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
list(FILTER sources EXCLUDE REGEX "/files\\.cpp$")
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE felzen felzen_headers)
# The static CUDA runtime must not meet the one that PyTorch or CuPy loads.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS _core LIBRARY DESTINATION felzen)

# With the command come its file formats. It lies in the package, beside the modules that both load.
if(FELZEN_CLI)
  target_sources(_core PRIVATE binding/files.cpp)
  target_compile_definitions(_core PRIVATE FELZEN_FILES)
  target_link_libraries(_core PRIVATE felzen_jobs)
  set_target_properties(_core felzen_cli PROPERTIES INSTALL_RPATH $ORIGIN)
  add_dependencies(_core felzen_cli)
  install(PROGRAMS launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME felzen)
endif()

# The same module on the emulated GPU, for python/tests/test_emulated_gpu.py.
if(TARGET felzen_emulated)
  nanobind_add_module(_core_emulated NB_SUPPRESS_WARNINGS ${sources} tests/emulated_gpu.cpp)
  target_link_libraries(_core_emulated PRIVATE felzen_emulated felzen_headers)
  set_target_properties(_core_emulated PROPERTIES OUTPUT_NAME emulated SUFFIX .so)
endif()
