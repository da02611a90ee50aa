#pragma once

#include <thrust/execution_policy.h>

#include <algorithm>

namespace thrust {

// Overwrites as much scratch memory as a radix sort would.
template <class Allocator, class Key>
void sort(cuda::Policy<Allocator> policy, Key* begin, Key* end) {
  const std::ptrdiff_t bytes = (end - begin) * (2 * sizeof(Key) + 1) / 2 + (20 << 10);
  char* const scratch = policy.allocator->allocate(bytes);
  ++emulator::sort_count;
  emulator::enqueue(policy.stream, [=] {
    std::fill_n(scratch, bytes, '\xcd');
    std::sort(begin, end);
  });
}

}  // namespace thrust
