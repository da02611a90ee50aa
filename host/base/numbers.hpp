// Short names and small functions for integers, on the host and the device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "host/base/macros.hpp"

namespace felzen {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
// The types that CUDA's 64-bit atomics take.
using u64 = unsigned long long;
using i64 = long long;

inline constexpr u32 kNone = ~u32{0};

template <class To, class From>
FELZEN_HD To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// By value, unlike std::min: device code cannot take a reference to a host constant.
template <class T>
FELZEN_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
FELZEN_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
FELZEN_HD constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

/// A choice that compilers will not turn into a branch, for conditions that no CPU can predict.
FELZEN_HD constexpr u32 select(bool condition, u32 if_true, u32 if_false) {
  return if_false ^ ((if_true ^ if_false) & -u32{condition});
}

/// The last index in 0..count-1 whose `start(index)` is at most `value`. Starts ascend from 0.
template <class Start>
FELZEN_HD u32 last_starting_by(u32 value, u32 count, Start start) {
  u32 low = 0;
  while (count > 1) {
    const u32 half = count / 2;
    if (start(low + half) <= value) low += half;
    count -= half;
  }
  return low;
}

/// Scrambles every bit of `value` into the high bits of the result.
FELZEN_HD constexpr u32 hash(u64 value) { return u32(value * 0x9E3779B97F4A7C15ull >> 32); }

}  // namespace felzen
