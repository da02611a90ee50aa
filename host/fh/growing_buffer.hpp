#pragma once

#include <cstddef>
#include <type_traits>

#include <felzen/memory.hpp>
#include "host/base/huge_pages.hpp"

namespace felzen {

/// Host storage for an amount that depends on an image's content. The worst case is many times the
/// usual one, and reserving it would count against a limit such as `ulimit -v`.
template <class T>
class GrowingBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// Discards the contents. A small worst case is reserved at once, as it can share a huge page.
  void expect_at_most(std::size_t count) {
    if (pages_.bytes() == 0 && count * sizeof(T) < kHugePage)
      small_.reserve(count);
    else
      pages_.grow_to(kHugePage);
  }

  /// Keeps the contents, but may move them. `count` must be within what was expected.
  T* grow_to(std::size_t count) {
    if (count > capacity()) pages_.grow_to((count + count / 8) * sizeof(T));
    return data();
  }

  T* data() const { return pages_.bytes() ? static_cast<T*>(pages_.data()) : small_.data(); }
  std::size_t capacity() const {
    return (pages_.bytes() ? pages_.bytes() : small_.bytes()) / sizeof(T);
  }

 private:
  Buffer<T> small_;
  HugePages pages_;
};

}  // namespace felzen
