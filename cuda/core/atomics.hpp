// Relaxed atomics for the host and the device. Phases are ordered by barriers, never by these.
#pragma once

#include <sched.h>

#include "host/base/numbers.hpp"

// NOLINTBEGIN(readability-non-const-parameter): the builtins write through their pointers.
namespace felzen::atomic {

template <class T>
FELZEN_HD T load(const T* cell) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(cell);
#else
  return __atomic_load_n(cell, __ATOMIC_RELAXED);
#endif
}

/// In one piece, but perhaps as old as the last barrier: a GPU may answer from its nearest cache.
FELZEN_HD u64 load_cached(const u64* cell) {
#ifdef __CUDA_ARCH__
  return __ldca(cell);
#else
  return load(cell);
#endif
}

/// Waits until another thread, which must be sure to get there, has replaced `pending`.
template <class T>
FELZEN_HD T load_unless(const T* cell, T pending) {
  T value = load(cell);
  for (; value == pending; value = load(cell)) {
#ifndef __CUDA_ARCH__
    sched_yield();
#endif
  }
  return value;
}

template <class T>
FELZEN_HD void store(T* cell, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(cell) = value;
#else
  __atomic_store_n(cell, value, __ATOMIC_RELAXED);
#endif
}

/// Returns the value before.
template <class T>
FELZEN_HD T add(T* cell, T value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(cell, value);
#else
  return __atomic_fetch_add(cell, value, __ATOMIC_RELAXED);
#endif
}

/// Atomic only if the cell is `shared` with other threads.
template <class T>
FELZEN_HD T add(T* cell, T value, bool shared) {
  return shared ? add(cell, value) : (*cell += value) - value;
}

/// Returns the value before.
template <class T>
FELZEN_HD T compare_swap(T* cell, T expected, T value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(cell, expected, value);
#else
  __atomic_compare_exchange_n(cell, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

// `lower` and `raise` look first: most offers lose, and a load does not serialise.
template <class T>
FELZEN_HD void lower(T* cell, T value) {
#ifdef __CUDA_ARCH__
  if (value < load(cell)) atomicMin(cell, value);
#else
  for (T seen = load(cell); value < seen;) seen = compare_swap(cell, seen, value);
#endif
}

template <class T>
FELZEN_HD void raise(T* cell, T value) {
#ifdef __CUDA_ARCH__
  if (value > load(cell)) atomicMax(cell, value);
#else
  for (T seen = load(cell); value > seen;) seen = compare_swap(cell, seen, value);
#endif
}

}  // namespace felzen::atomic
// NOLINTEND(readability-non-const-parameter)
