#include "cuda/executor/buffer.hpp"

#include <sys/mman.h>

#include <new>
#include <string>

#include <felzen/error.hpp>

#include "cuda/executor/gpu.hpp"

namespace felzen {
namespace {

constexpr std::align_val_t kAlignment{256};
// From here on memory is mapped: worst-case sizes then cost only the pages in use, and huge pages
// spare the sweep's scattered reads most of their TLB misses.
constexpr std::size_t kMappedFrom = std::size_t{16} << 20;

void* allocate_on_host(std::size_t bytes) {
  if (bytes < kMappedFrom) return ::operator new(bytes, kAlignment);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw OutOfMemory("out of memory: " + std::to_string(bytes >> 20) + " MiB needed", bytes);
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

void Release::operator()(void* memory) const noexcept {
  if (space != Space::host)
    free_for_gpu(memory, space == Space::pinned);
  else if (bytes < kMappedFrom)
    ::operator delete(memory, kAlignment);
  else
    munmap(memory, bytes);
}

std::unique_ptr<void, Release> allocate(Space space, std::size_t bytes) {
  void* memory = space == Space::host ? allocate_on_host(bytes)
                                      : allocate_for_gpu(bytes, space == Space::pinned);
  return {memory, Release{space, bytes}};
}

}  // namespace felzen
