#include "cuda/executor/buffer.hpp"

#include <sys/mman.h>

#include <new>
#include <string>

#include <felzen/error.hpp>

#include "cuda/executor/gpu.hpp"
#include "cuda/portable/config.hpp"

namespace felzen {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kHugePage = std::size_t{2} << 20;
// From here on, memory lies in mapped huge pages: worst-case sizes then cost only the pages in use,
// a first call takes few page faults, and scattered reads few TLB misses.
constexpr std::size_t kLeastMapped = 128 << 10;

std::shared_ptr<void> map_pages(std::size_t bytes) {
  // Linux aligns a mapping to huge pages if its size is a multiple of them.
  const std::size_t size = divide_up(bytes, kHugePage) * kHugePage;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    throw OutOfMemory("out of memory: " + std::to_string(bytes >> 20) + " MiB needed", bytes);
  madvise(memory, size, MADV_HUGEPAGE);
  return {memory, [size](void* start) { munmap(start, size); }};
}

// A page goes back to the system with the last of its pieces.
std::shared_ptr<void> piece_of_page(std::size_t bytes) {
  thread_local std::weak_ptr<void> newest;
  thread_local std::size_t used = 0;
  std::shared_ptr<void> page = newest.lock();
  if (!page || used + bytes > kHugePage) {
    newest = page = map_pages(kHugePage);
    used = 0;
  }
  void* const piece = static_cast<u8*>(page.get()) + used;
  used += divide_up(bytes, kAlignment) * kAlignment;
  return {page, piece};
}

}  // namespace

std::shared_ptr<void> allocate(Space space, std::size_t bytes) {
  if (space != Space::host) {
    const bool pinned = space == Space::pinned;
    return {allocate_for_gpu(bytes, pinned),
            [pinned](void* memory) { free_for_gpu(memory, pinned); }};
  }
  if (bytes >= kHugePage) return map_pages(bytes);
  if (bytes >= kLeastMapped) return piece_of_page(bytes);
  return {::operator new(bytes, std::align_val_t{kAlignment}),
          [](void* memory) { ::operator delete(memory, std::align_val_t{kAlignment}); }};
}

}  // namespace felzen
