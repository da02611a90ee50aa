#include "cuda/executor/buffer.hpp"

#include <sys/mman.h>

#include <new>
#include <string>

#include <felzen/error.hpp>

#include "cuda/executor/gpu.hpp"
#include "cuda/portable/config.hpp"

namespace felzen {
namespace {

constexpr std::align_val_t kAlignment{256};
// From one huge page on, memory is mapped: worst-case sizes then cost only the pages in use, a
// first call takes few page faults, and scattered reads few TLB misses.
constexpr std::size_t kHugePage = std::size_t{2} << 20;

// Linux aligns a mapping to huge pages if its size is a multiple of them.
std::size_t mapped_size(std::size_t bytes) { return divide_up(bytes, kHugePage) * kHugePage; }

void* allocate_on_host(std::size_t bytes) {
  if (bytes < kHugePage) return ::operator new(bytes, kAlignment);
  void* memory = mmap(nullptr, mapped_size(bytes), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw OutOfMemory("out of memory: " + std::to_string(bytes >> 20) + " MiB needed", bytes);
  madvise(memory, mapped_size(bytes), MADV_HUGEPAGE);
  return memory;
}

}  // namespace

void Release::operator()(void* memory) const noexcept {
  if (space != Space::host)
    free_for_gpu(memory, space == Space::pinned);
  else if (bytes < kHugePage)
    ::operator delete(memory, kAlignment);
  else
    munmap(memory, mapped_size(bytes));
}

std::unique_ptr<void, Release> allocate(Space space, std::size_t bytes) {
  void* memory = space == Space::host ? allocate_on_host(bytes)
                                      : allocate_for_gpu(bytes, space == Space::pinned);
  return {memory, Release{space, bytes}};
}

}  // namespace felzen
