#pragma once

#include <sys/mman.h>

#include <memory>
#include <string>

#include <felzen/error.hpp>

#include "cuda/portable/config.hpp"

namespace felzen {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// A worst-case size costs only the pages in use, a first use takes few page faults, and scattered
/// reads take few TLB misses.
inline std::shared_ptr<void> map_huge_pages(std::size_t bytes) {
  // Linux aligns a mapping to huge pages if its size is a multiple of them.
  const std::size_t size = divide_up(bytes, kHugePage) * kHugePage;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw OutOfMemory("out of memory: " + std::to_string(bytes >> 20) + " MiB needed", bytes);
  madvise(memory, size, MADV_HUGEPAGE);
  return {memory, [size](void* start) { munmap(start, size); }};
}

}  // namespace felzen
