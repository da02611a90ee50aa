# A toolchain file that keeps a build to the conda environment in FELZEN_ENV: the system's headers
# and libraries were made for another C library.
if(NOT FELZEN_ENV)
  set(FELZEN_ENV $ENV{FELZEN_ENV} CACHE PATH "The conda environment to build in")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES FELZEN_ENV)

set(CMAKE_CXX_COMPILER ${FELZEN_ENV}/bin/g++)
file(GLOB roots ${FELZEN_ENV}/*-conda-linux-gnu/sysroot ${FELZEN_ENV}-cuda/targets/*)
list(APPEND CMAKE_FIND_ROOT_PATH ${FELZEN_ENV} ${roots} ${CMAKE_PREFIX_PATH})
foreach(kind PACKAGE LIBRARY INCLUDE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${FELZEN_ENV}/lib/pkgconfig:${FELZEN_ENV}/share/pkgconfig)
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
      "-L${FELZEN_ENV}/lib -Wl,-rpath,${FELZEN_ENV}/lib -Wl,--allow-shlib-undefined")
endforeach()
# Another environment on the prefix path, as for OpenCV, must not supply its own FFmpeg.
set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)
