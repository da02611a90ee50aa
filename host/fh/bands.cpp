#include "host/fh/bands.hpp"

#include <algorithm>
#include <bit>

namespace felzen {

void Bands::choose(std::span<const Edge> edges) {
  constexpr std::size_t kSmallestBand = 256;
  constexpr std::size_t kMostSamplesPerBand = 16;
  count_ = std::bit_floor(std::clamp<std::size_t>(edges.size() / kSmallestBand, 1, kMost));
  const std::size_t per_band = count_ < kMost ? 4 : kMostSamplesPerBand;
  EdgeKey samples[kMost * kMostSamplesPerBand];
  const std::size_t sampled = count_ > 1 ? count_ * per_band : 0;
  for (std::size_t i = 0; i < sampled; ++i)
    samples[i] = edges[hash(i) * u64{edges.size()} >> 32].key;
  std::sort(samples, samples + sampled);
  std::ranges::fill(first_key_, kNoKey);
  first_key_[0] = 0;
  for (std::size_t band = 1; band < count_; ++band) first_key_[band] = samples[band * per_band];
  fill_table();
}

// The cells span the weights at which bands start. A band at weight 0 would stretch them thin.
void Bands::fill_table() {
  const u32 greatest_bits = key_bits(first_key_[count_ - 1]);
  least_bits_ = greatest_bits;
  for (std::size_t band = 1; band < count_; ++band)
    if (const u32 bits = key_bits(first_key_[band])) least_bits_ = std::min(least_bits_, bits);
  last_cell_ = u32(count_ * kCellsPerBand) - 1;
  shift_ = std::bit_width((greatest_bits - least_bits_) / (last_cell_ + 1));
  for (u32 at = 0, band = 0; at <= last_cell_; ++at) {
    const u32 before = band;
    while (band + 1 < count_ && cell(first_key_[band + 1]) == at) ++band;
    // A band that is alone in starting within a cell moves to its start, which spares a search.
    const bool moves = at > 0 && band == before + 1;
    if (moves) first_key_[band] = make_key(least_bits_ + (at << shift_), 0);
    first_band_[at] = u8(before + moves);
  }
}

}  // namespace felzen
