# The method ncut is built where these two header-only libraries are found.
find_package(Eigen3 3.3 QUIET NO_MODULE)
if(Eigen3_FOUND)
  find_package(Spectra 1.0 QUIET NO_MODULE)
endif()
if(NOT Spectra_FOUND)
  message(STATUS "felzen: no method ncut, which needs libspectra-dev and libeigen3-dev")
endif()

# The core library: everything behind include/felzen. It needs only a compiler.
#
# `gpu` is ON to compile the .cu files with nvcc, OFF to compile those that also run on the CPU as
# C++, or EMULATED to compile all as C++ for the tests' emulator.
function(felzen_add_core target gpu)
  set(root ${PROJECT_SOURCE_DIR})
  set(folders cuda host/base host/reference host/blur host/fh host/graph host/shapes host/methods host/api)
  list(TRANSFORM folders REPLACE ".+" "${root}/\\0/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${root}/cuda/*.cu)
  if(gpu)
    list(FILTER sources EXCLUDE REGEX "/no_gpu\\.cpp$")
  endif()
  if(NOT gpu OR gpu STREQUAL EMULATED)
    list(FILTER sources EXCLUDE REGEX "/driver\\.cpp$")
  endif()
  if(NOT gpu)
    list(FILTER kernels EXCLUDE REGEX "/cuda/(runtime/[^/]*|fh/(gpu_engine|hand_over|numbering|weights)\\.cu)$")
  endif()
  if(NOT gpu OR gpu STREQUAL EMULATED)
    set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
  endif()

  add_library(${target} STATIC ${sources} ${kernels})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${root}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${root})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target}
    PRIVATE FELZEN_CUDA=$<BOOL:${gpu}> FELZEN_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  if(Spectra_FOUND)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:Spectra::Spectra>)
    set_property(SOURCE ${root}/host/graph/ncut/spectrum.cpp
                 PROPERTY COMPILE_DEFINITIONS FELZEN_SPECTRA)
  endif()
  felzen_use_exact_arithmetic(${target})
endfunction()

# Fused multiply-add would change roundings, and so labels. The other flags change no value: they
# let the compiler vectorise square roots and selects.
function(felzen_use_exact_arithmetic target)
  set(host -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
  list(JOIN host "," host_list)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host}>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;--expt-relaxed-constexpr;-Xcompiler=${host_list}>")
endfunction()
