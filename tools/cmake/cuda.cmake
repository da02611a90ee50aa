# Sets FELZEN_CUDA and, where that is on, enables the language with one toolkit.

if(NOT (CMAKE_CUDA_COMPILER AND CMAKE_CUDA_HOST_COMPILER) AND (NOT DEFINED FELZEN_CUDA OR FELZEN_CUDA))
  set(given CXX=${CMAKE_CXX_COMPILER})
  if(CMAKE_CUDA_COMPILER)
    list(APPEND given CUDACXX=${CMAKE_CUDA_COMPILER})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND given CUDAHOSTCXX=${CMAKE_CUDA_HOST_COMPILER})
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E env ${given} bash ${PROJECT_SOURCE_DIR}/tools/find-nvcc
                  OUTPUT_VARIABLE found RESULT_VARIABLE status)
  if(found MATCHES "^(.+)\n(.+)\n$")
    set(CMAKE_CUDA_COMPILER ${CMAKE_MATCH_1} CACHE FILEPATH "CUDA compiler")
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_MATCH_2} CACHE FILEPATH "The GCC that nvcc calls")
  elseif(FELZEN_CUDA OR status EQUAL 2)
    # An error, since pip shows no warnings.
    message(FATAL_ERROR
      "felzen found no CUDA toolkit, 12.0 or later, that suits this machine's NVIDIA driver and "
      "one of its GCCs. Name one in CUDACXX, or let tools/run fetch one. To build for the CPU "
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
# The host compiler may be older than the one that links, and its C++ library must not come first.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc(/|$)")
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES EXCLUDE REGEX "/libstdc\\+\\+\\.a$")
