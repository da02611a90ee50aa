#include <felzen/memory.hpp>

#include <new>

#include "cuda/runtime/gpu.hpp"
#include "host/base/huge_pages.hpp"

namespace felzen {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kLeastMapped = 128 << 10;

// Buffers of middle size share a huge page, which goes back with the last of them.
std::shared_ptr<void> piece_of_page(std::size_t bytes) {
  thread_local std::weak_ptr<void> newest;
  thread_local std::size_t used = 0;
  std::shared_ptr<void> page = newest.lock();
  if (!page || used + bytes > kHugePage) {
    newest = page = map_huge_pages(kHugePage);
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
  if (bytes >= kHugePage) return map_huge_pages(bytes);
  if (bytes >= kLeastMapped) return piece_of_page(bytes);
  return {::operator new(bytes, std::align_val_t{kAlignment}),
          [](void* memory) { ::operator delete(memory, std::align_val_t{kAlignment}); }};
}

}  // namespace felzen
