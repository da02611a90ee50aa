#pragma once

#include <cstddef>
#include <span>

#include "cuda/core/edge.hpp"

namespace felzen {

/// Ranges of keys that each hold about as many edges. They are quantiles of whole keys, so even
/// equal weights spread evenly.
class Bands {
 public:
  static constexpr std::size_t kMost = 64;

  void choose(std::span<const Edge> edges);

  std::size_t count() const { return count_; }
  /// No edge of the band is lighter.
  float lightest(std::size_t band) const { return key_weight(first_key_[band]); }

  /// A table by weight gives the first band that each edge could be in, and usually leaves one
  /// step of a binary search. All edges take each step together, so none waits for its own last.
  void classify(std::span<const Edge> edges, u8* __restrict band_of) const {
    for (std::size_t i = 0; i < edges.size(); ++i) band_of[i] = first_band_[cell(edges[i].key)];
    for (u32 step = widest_step_; step > 0; step /= 2)
      for (std::size_t i = 0; i < edges.size(); ++i)
        band_of[i] += u8(select(edges[i].key >= first_key_[band_of[i] + step], step, 0));
  }

 private:
  static constexpr std::size_t kCellsPerBand = 16;

  u32 cell(EdgeKey key) const {
    return lesser((greater(key_bits(key), least_bits_) - least_bits_) >> shift_, last_cell_);
  }
  void fill_table();

  std::size_t count_ = 0;
  EdgeKey first_key_[2 * kMost] = {};  ///< `kNoKey` past the last band.
  u8 first_band_[kMost * kCellsPerBand] = {};
  u32 least_bits_ = 0;
  u32 shift_ = 0;
  u32 last_cell_ = 0;
  u32 widest_step_ = 0;
};

}  // namespace felzen
