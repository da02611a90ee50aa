#pragma once

#include "host/base/numbers.hpp"

namespace felzen::features {

/// Random numbers as a function of a path of keys, so that no order of drawing matters.
class KeyedRandom {
 public:
  explicit constexpr KeyedRandom(u64 seed) : bits_(mixed(seed)) {}

  constexpr KeyedRandom operator[](u64 key) const { return KeyedRandom(bits_ + key); }
  constexpr u64 bits() const { return bits_; }
  /// From 0 up to, but not including, 1.
  constexpr double uniform() const { return double(i64(bits_ >> 11)) * 0x1p-53; }

 private:
  // One step of SplitMix64.
  static constexpr u64 mixed(u64 x) {
    x += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }

  u64 bits_;
};

}  // namespace felzen::features
