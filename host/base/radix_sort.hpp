// Sorting on one CPU thread.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "host/base/numbers.hpp"

namespace felzen {
namespace radix {

inline constexpr int kWidestDigit = 11;
inline constexpr std::size_t kInsertionBelow = 48;

template <class T, class Key>
void insertion_sort(std::span<T> items, Key key) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    const T item = items[i];
    std::size_t at = i;
    for (; at > 0 && key(item) < key(items[at - 1]); --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

template <int kPasses, class T, class Key>
T* sort_digits(T* from, T* to, std::size_t count, Key key, u32 least, int bits) {
  const int width = divide_up(bits, kPasses);
  const u32 mask = (u32{1} << width) - 1;
  u32 places[kPasses][1 << kWidestDigit];
  for (auto& pass : places) std::fill_n(pass, mask + 1, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const u32 value = key(from[i]) - least;
    for (int pass = 0; pass < kPasses; ++pass) ++places[pass][value >> pass * width & mask];
  }
  u32 sums[kPasses] = {};
  for (u32 digit = 0; digit <= mask; ++digit)
    for (int pass = 0; pass < kPasses; ++pass)
      sums[pass] += std::exchange(places[pass][digit], sums[pass]);
  for (int pass = 0; pass < kPasses; ++pass) {
    u32* const place = places[pass];
    const int shift = pass * width;
    for (std::size_t i = 0; i < count; ++i) {
      const T item = from[i];
      to[place[(key(item) - least) >> shift & mask]++] = item;
    }
    std::swap(from, to);
  }
  return from;
}

}  // namespace radix

/// Sorts stably by a 32-bit key, with as few passes as the keys' range allows. Returns where the
/// result is: in `items`, or in `spare`, which is as long.
template <class T, class Key>
std::span<T> radix_sort(std::span<T> items, T* spare, Key key) {
  const std::size_t count = items.size();
  if (count < radix::kInsertionBelow) {
    radix::insertion_sort(items, key);
    return items;
  }
  u32 least = kNone;
  u32 greatest = 0;
  for (const T& item : items) {
    least = std::min(least, key(item));
    greatest = std::max(greatest, key(item));
  }
  const int bits = std::bit_width(greatest - least);
  // Few items do not repay clearing and summing wide tables.
  const int digit = count < 2048 ? 8 : radix::kWidestDigit;
  switch (divide_up(bits, digit)) {
    case 0:
      return items;
    case 1:
      return {radix::sort_digits<1>(items.data(), spare, count, key, least, bits), count};
    case 2:
      return {radix::sort_digits<2>(items.data(), spare, count, key, least, bits), count};
    case 3:
      return {radix::sort_digits<3>(items.data(), spare, count, key, least, bits), count};
    default:
      return {radix::sort_digits<4>(items.data(), spare, count, key, least, bits), count};
  }
}

/// The same, with the result in `items`.
template <class T, class Key>
void radix_sort(std::vector<T>& items, Key key) {
  std::vector<T> spare(items.size());
  if (radix_sort(std::span(items), spare.data(), key).data() != items.data()) items.swap(spare);
}

/// Sorts by a 64-bit key, in the fewest passes where its halves have narrow ranges.
template <class T, class Key>
void sort_by_halves(std::vector<T>& items, Key key) {
  for (const int shift : {0, 32})
    radix_sort(items, [&](const T& item) { return u32(key(item) >> shift); });
}

}  // namespace felzen
