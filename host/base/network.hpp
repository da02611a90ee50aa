// A small fitted perceptron. Its sums have a fixed order, so it gives the same bits on any CPU.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "host/base/numbers.hpp"
#include "host/base/vectorised.hpp"

namespace felzen {

/// The base 2 logarithm, straight between powers of two. Unlike libm's, it never varies.
FELZEN_HD float rough_log(float value) {
  return float(bit_cast<i32>(value) - (127 << 23)) * 0x1p-23f;
}

/// The inverse of `rough_log`, for exponents within -100..100.
FELZEN_HD float rough_exp(float exponent) {
  return bit_cast<float>(i32(lesser(greater(exponent, -100.f), 100.f) * 0x1p23f) + (127 << 23));
}

template <std::size_t kInputs>
class Network {
 public:
  static constexpr std::size_t kFirst = 32;
  static constexpr std::size_t kSecond = 16;
  /// Each layer has its biases, and then a row for each input. bench/fit/fit.py writes them.
  static constexpr std::size_t kWeights =
      (kInputs + 1) * kFirst + (kFirst + 1) * kSecond + kSecond + 1;
  using Inputs = std::array<float, kInputs>;
  using Weights = std::span<const float, kWeights>;

  /// The base 2 logarithm of the odds.
  FELZEN_VECTORISED static float apply(Weights weights, const Inputs& inputs) {
    const float* next = weights.data();
    const auto second = rectified(layer<kSecond>(rectified(layer<kFirst>(inputs, next)), next));
    return layer<1>(second, next)[0];
  }

 private:
  template <std::size_t kOutputs, std::size_t kCount>
  static std::array<float, kOutputs> layer(const std::array<float, kCount>& inputs,
                                           const float*& weights) {
    std::array<float, kOutputs> sums;
    std::memcpy(sums.data(), weights, sizeof sums);
    for (const float input : inputs) {
      weights += kOutputs;
      asm volatile("");  // Stops GCC from vectorising across the inputs instead.
      FELZEN_SIMD
      for (std::size_t i = 0; i < kOutputs; ++i) sums[i] += input * weights[i];
    }
    weights += kOutputs;
    return sums;
  }

  template <std::size_t kCount>
  static std::array<float, kCount> rectified(std::array<float, kCount> values) {
    for (float& value : values) value = greater(value, 0.f);
    return values;
  }
};

}  // namespace felzen
