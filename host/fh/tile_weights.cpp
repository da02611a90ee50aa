#include "host/fh/tile_weights.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

// The sums of squares live in the weight planes, as bits, until the last channel.
template <bool kFirst, bool kLast>
FELZEN_VECTORISED void add_channel(const float* __restrict levels, int offset, int cells,
                                   u32* __restrict plane) {
  for (int i = 0; i < cells; ++i) {
    const float before = kFirst ? 0.f : bit_cast<float>(plane[i]);
    const float sum = add_squared_difference(before, levels[i], levels[i + offset]);
    plane[i] = kLast ? weight_from_squares(sum) : bit_cast<u32>(sum);
  }
}

void mask_outside_image(const Source& source, const Tile& tile, float* levels) {
  const int pitch = tile.pitch();
  const auto mask_column = [&](int x) {
    for (int y = 0; y < tile.rows(); ++y) levels[y * pitch + x] = masked_level();
  };
  if (tile.left == 0) mask_column(0);
  if (tile.left + tile.width == source.width) mask_column(pitch - 1);
  if (tile.top == 0) std::fill_n(levels, pitch, masked_level());
  if (tile.top + tile.height == source.height)
    std::fill_n(levels + tile.cells() - pitch, pitch, masked_level());
}

}  // namespace

void TileWeights::prepare(const Blur& blur) {
  constexpr int kSide = Tile::kLongestSide + 2;
  line_.reserve(RowBlur::scratch_size(blur, kSide));
  rows_.reserve(std::size_t{kSide} * (kSide + 2 * blur.radius) + kRowPadding);
}

const float* TileWeights::blur_channel(const RowBlur& image, const Tile& tile, int channel) {
  const int radius = image.blur().radius;
  const int pitch = tile.pitch();
  const int rows = tile.rows() + 2 * radius;
  float* const blurred_along_x = rows_.data();
  image.read(channel, tile.left - 1, pitch, tile.top - 1 - radius, rows, blurred_along_x,
             line_.data());
  std::fill_n(blurred_along_x + rows * pitch, kRowPadding, 0.f);

  float* const levels = smooth_.data() + kMargin;
  blur_rows(image.blur(), image.source().may_be_masked(), blurred_along_x + radius * pitch, 0,
            pitch, tile.cells(), 1, levels, 0);
  std::fill_n(levels - kMargin, kMargin, masked_level());
  std::fill_n(levels + tile.cells(), kMargin, masked_level());
  mask_outside_image(image.source(), tile, levels);
  return levels;
}

void TileWeights::compute(const RowBlur& image, const Tile& tile, int directions) {
  const int cells = divide_up(tile.cells() + 1, Tile::kLanes) * Tile::kLanes;
  plane_size_ = cells;
  u32* const weights = weights_.data();
  const int colours = image.source().colours;
  for (int channel = 0; channel < colours; ++channel) {
    const float* const levels = blur_channel(image, tile, channel);
    const bool last = channel == colours - 1;
    const auto add_first = last ? add_channel<true, true> : add_channel<true, false>;
    const auto add_later = last ? add_channel<false, true> : add_channel<false, false>;
    for (int direction = 0; direction < directions; ++direction)
      (channel == 0 ? add_first : add_later)(levels, tile.offset(direction), cells,
                                             weights + direction * plane_size_);
  }
  // The flat loop also joined each row's end to the start of another.
  for (int direction = 0; direction < directions; ++direction)
    for (int y = 1; step_x(direction) && y <= tile.rows(); ++y)
      weights[direction * plane_size_ + y * tile.pitch() - 1] = kAbsentWeight;
}

}  // namespace felzen
