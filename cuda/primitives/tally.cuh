#pragma once

#include "cuda/core/atomics.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// Integer sums that the threads of an executor add to.
template <class T>
struct Tally {
  T* sums;
  bool shared;  ///< A lone thread is spared the atomics.

  /// `count` sums, all zero.
  static Tally cleared(Executor& executor, Buffer<T>& buffer, std::size_t count) {
    executor.fill_bytes(buffer.reserve(count), 0, count);
    return {buffer.data(), executor.concurrent()};
  }

  FELZEN_HD Tally from(std::size_t bin) const { return {sums + bin, shared}; }
  /// Returns the sum before.
  FELZEN_HD T add(std::size_t bin, T amount) const {
    return atomic::add(sums + bin, amount, shared);
  }
  FELZEN_HD void raise(std::size_t bin, T least) const {
    if (shared)
      atomic::raise(sums + bin, least);
    else
      sums[bin] = greater(sums[bin], least);
  }
  /// Adds to the first bins.
  template <std::size_t kCount>
  FELZEN_HD void add_all(const int (&amounts)[kCount]) const {
    if (shared) {
      for (std::size_t i = 0; i < kCount; ++i)
        if (amounts[i]) atomic::add(sums + i, T(amounts[i]));
    } else {
      for (std::size_t i = 0; i < kCount; ++i) sums[i] += T(amounts[i]);
    }
  }
};

}  // namespace felzen
