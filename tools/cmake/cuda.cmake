# Sets FELZEN_CUDA and, where that is on, enables the language with one toolkit.

if(NOT CMAKE_CUDA_COMPILER AND (NOT DEFINED FELZEN_CUDA OR FELZEN_CUDA))
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} bash ${PROJECT_SOURCE_DIR}/tools/find-nvcc
    OUTPUT_VARIABLE found RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(status EQUAL 0)
    set(CMAKE_CUDA_COMPILER ${found} CACHE FILEPATH "CUDA compiler")
  elseif(FELZEN_CUDA OR status EQUAL 2)
    # An error, since pip shows no warnings.
    message(FATAL_ERROR
      "felzen found no CUDA toolkit, 12.0 or later, that suits this machine's NVIDIA driver and "
      "${CMAKE_CXX_COMPILER}. Name one in CUDACXX, or let tools/run fetch one. To build for the CPU "
      "alone, pass -DFELZEN_CUDA=OFF (for pip, set CMAKE_ARGS to that).")
  endif()
endif()
set(cuda_usable OFF)
if(CMAKE_CUDA_COMPILER)
  set(cuda_usable ON)
endif()
option(FELZEN_CUDA "Build the GPU path (CUDA toolkit 12.0 or later)" ${cuda_usable})
message(STATUS "felzen: GPU path ${FELZEN_CUDA}")
if(NOT FELZEN_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Machine code for each family that the toolkit knows. PTX serves any other GPU, such as a Jetson.
  set(architectures 75 80-real 90)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  if(known MATCHES sm_120)
    list(APPEND architectures 100-real 120-real)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    list(APPEND architectures 87-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)
# Only now, so that it takes the compiler's own toolkit where several are installed.
find_package(CUDAToolkit 12.0 REQUIRED)
set(CMAKE_CUDA_STANDARD 20)
# CMake knows this flag only from 3.25.2.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
