// Replaces the global allocator, so it is a program of its own.
#include <atomic>
#include <cstdlib>
#include <new>

#include <felzen/segmenter.hpp>

#include "tests/support/device.hpp"
#include "tests/support/inputs.hpp"

namespace {
std::atomic<long> allocations = 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void* operator new(std::size_t bytes, std::align_val_t alignment) {
  ++allocations;
  const auto unit = std::size_t(alignment);
  return std::aligned_alloc(unit, (bytes + unit - 1) / unit * unit);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace felzen::test {
namespace {

using Allocation = OnDevice;

TEST_F(Allocation, NoneOnceWarmWhateverTheContent) {
  Random random(1);
  const Picture frames[] = {
      paint(500, 400, 3, [](int, int, int) { return 7; }), photograph(500, 400, 1),
      paint(500, 400, 3, [&](int, int, int) { return random.between(0, 255); })};
  Labels labels(500 * 400);
  for (const int threads : {1, 4}) {
    const long at_start = allocations;
    Segmenter segmenter({}, placement(threads));
    segmenter.segment(frames[0].view(), {labels.data(), 500, 400});
    const long warm = allocations;
    EXPECT_GT(warm, at_start);
    for (int i = 0; i < 30; ++i) segmenter.segment(frames[i % 3].view(), {labels.data(), 500, 400});
    EXPECT_EQ(allocations, warm) << threads << " threads";
  }
}

}  // namespace
}  // namespace felzen::test
