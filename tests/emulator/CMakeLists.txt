# The whole CUDA path, compiled as C++ against the emulator, under the library's own tests.
felzen_add_core(felzen_emulated EMULATED)
target_sources(felzen_emulated PRIVATE device_code.cpp runtime.cpp)
target_include_directories(felzen_emulated BEFORE PUBLIC include)
# AddressSanitizer cannot follow fibers from stack to stack. Host code never runs on them, and
# without the option ccache shares its objects with the real library.
get_target_property(on_fibers felzen_emulated SOURCES)
list(FILTER on_fibers INCLUDE REGEX "\\.cu$")
set_property(SOURCE ${on_fibers} device_code.cpp runtime.cpp runtime_test.cpp ${gpu_tests}
             APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:--param=asan-stack=0>)

add_executable(felzen_emulated_tests runtime_test.cpp ${gpu_tests})
target_link_libraries(felzen_emulated_tests felzen_library_cases felzen_test_support felzen_emulated)
felzen_discover(felzen_emulated_tests emulated cuda)
