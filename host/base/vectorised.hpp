#pragma once

// Compiles a function, and all that it calls, once per instruction set; the loader picks the best.
// Clang cannot clone templates, and ThreadSanitizer is not ready when the loader picks.
#if !defined(__x86_64__) || defined(__clang__) || defined(__SANITIZE_THREAD__)
#define FELZEN_VECTORISED
#elif __GNUC__ < 12  // nvcc may call it. It cannot choose between levels of the architecture.
#define FELZEN_VECTORISED [[gnu::flatten, gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define FELZEN_VECTORISED \
  [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#endif

// The same without AVX-512, for vector loops amid scalar ones. It lowers some CPUs' clocks for all
// code: FH took a tenth longer with it on a Skylake Xeon.
#if !defined(__x86_64__) || defined(__clang__) || defined(__SANITIZE_THREAD__)
#define FELZEN_VECTORISED_NARROW
#else
#define FELZEN_VECTORISED_NARROW [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
