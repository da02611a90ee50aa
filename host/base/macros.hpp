// What code shared by the host and the device needs in order to compile for both.
#pragma once

#ifdef __CUDACC__
#define FELZEN_HD __host__ __device__ __forceinline__
#else
#define FELZEN_HD [[gnu::always_inline]] inline
#endif

// FELZEN_SIMD marks a loop whose turns are independent. FELZEN_SIMD_WITH takes OpenMP's clauses.
#define FELZEN_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef __CUDA_ARCH__
#define FELZEN_UNROLL _Pragma("unroll")
#define FELZEN_SIMD_WITH(...)
#else
#define FELZEN_UNROLL
#define FELZEN_SIMD_WITH(...) FELZEN_PRAGMA(omp simd __VA_ARGS__)
#endif
#define FELZEN_SIMD FELZEN_SIMD_WITH()
