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

  u32 band_of(EdgeKey key) const {
    const u32 band = first_band_[cell(key)];
    if (key < first_key_[band + 1]) [[likely]]
      return band;
    return last_starting_by_key(key);
  }

 private:
  static constexpr std::size_t kCellsPerBand = 16;

  u32 cell(EdgeKey key) const {
    return lesser((greater(key_bits(key), least_bits_) - least_bits_) >> shift_, last_cell_);
  }
  u32 last_starting_by_key(EdgeKey key) const {
    u32 band = 0;
    for (u32 step = kMost / 2; step > 0; step /= 2)
      band += select(key >= first_key_[band + step], step, 0);
    return band;
  }
  void fill_table();

  std::size_t count_ = 0;
  EdgeKey first_key_[kMost + 1] = {};          ///< `kNoKey` past the last band.
  u8 first_band_[kMost * kCellsPerBand] = {};  ///< By cell of weights.
  u32 least_bits_ = 0;
  u32 shift_ = 0;
  u32 last_cell_ = 0;
};

}  // namespace felzen
