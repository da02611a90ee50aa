#pragma once

#include <sys/mman.h>

#include <memory>
#include <string>
#include <utility>

#include <felzen/error.hpp>

#include "host/base/numbers.hpp"

namespace felzen {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Only the pages in use cost memory, a first use takes few page faults, and scattered reads take
/// few TLB misses.
class HugePages {
 public:
  HugePages() = default;
  HugePages(HugePages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), bytes_(std::exchange(other.bytes_, 0)) {}
  HugePages& operator=(HugePages&&) = delete;
  ~HugePages() {
    if (data_) munmap(data_, bytes_);
  }

  /// Keeps the contents without copying them, but their address may change.
  void grow_to(std::size_t bytes) {
    if (bytes <= bytes_) return;
    // Linux aligns a mapping to huge pages if its size is a multiple of them.
    const std::size_t size = divide_up(bytes, kHugePage) * kHugePage;
    void* const memory = data_ ? mremap(data_, bytes_, size, MREMAP_MAYMOVE)
                               : mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
      throw OutOfMemory(
          "out of memory: no room for a further " + std::to_string((size - bytes_) >> 20) + " MiB",
          bytes);
    if (!data_) madvise(memory, size, MADV_HUGEPAGE);
    data_ = memory;
    bytes_ = size;
  }

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

inline std::shared_ptr<void> map_huge_pages(std::size_t bytes) {
  const auto pages = std::make_shared<HugePages>();
  pages->grow_to(bytes);
  return {pages, pages->data()};
}

}  // namespace felzen
