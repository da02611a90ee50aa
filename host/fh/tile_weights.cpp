#include "host/fh/tile_weights.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

/// Blurred channels that lie `spacing` apart, and one direction's weights.
struct Operands {
  const float* levels;
  int spacing;
  int offset;
  int cells;
  u32* weights;
};

// The sums of squares live in the weight plane, as bits, until the last channel.
template <int kChannels, bool kFirst, bool kLast>
FELZEN_VECTORISED_NARROW void add_channels(const Operands operands) {
  FELZEN_SIMD
  for (int i = 0; i < operands.cells; ++i) {
    float sum = kFirst ? 0.f : bit_cast<float>(operands.weights[i]);
    for (int channel = 0; channel < kChannels; ++channel) {
      const float* const levels = operands.levels + channel * operands.spacing;
      sum = add_squared_difference(sum, levels[i], levels[i + operands.offset]);
    }
    const u32 bits = kLast ? weight_from_squares(sum) : bit_cast<u32>(sum);
    operands.weights[i] = bits;
  }
}

template <int kChannels>
void add_channels(const Operands& operands, bool first, bool last) {
  if (first)
    (last ? add_channels<kChannels, true, true> : add_channels<kChannels, true, false>)(operands);
  else
    (last ? add_channels<kChannels, false, true> : add_channels<kChannels, false, false>)(operands);
}

/// Which sides of a tile's ring.
struct Sides {
  bool left = true;
  bool right = true;
  bool top = true;
  bool bottom = true;
};

template <class T>
void fill_ring(const Tile& tile, T* cells, T value, Sides sides = {}) {
  const int pitch = tile.pitch();
  const auto fill_column = [&](int x) {
    for (int y = 0; y < tile.rows(); ++y) cells[y * pitch + x] = value;
  };
  if (sides.left) fill_column(0);
  if (sides.right) fill_column(pitch - 1);
  if (sides.top) std::fill_n(cells, pitch, value);
  if (sides.bottom) std::fill_n(cells + tile.cells() - pitch, pitch, value);
}

}  // namespace

void TileWeights::prepare(const Blur& blur) {
  constexpr int kSide = Tile::kLongestSide + 2;
  line_.reserve(RowBlur::scratch_size(blur, kSide));
  rows_.reserve(std::size_t{kSide} * (kSide + 2 * blur.radius) + kRowPadding);
}

void TileWeights::blur_channel(const RowBlur& image, const Tile& tile, int channel, float* levels) {
  const Source& source = image.source();
  const int radius = image.blur().radius;
  const int pitch = tile.pitch();
  const int rows = tile.rows() + 2 * radius;
  float* const blurred_along_x = rows_.data();
  image.read(channel, tile.left - 1, pitch, tile.top - 1 - radius, rows, blurred_along_x,
             line_.data());
  std::fill_n(blurred_along_x + rows * pitch, kRowPadding, 0.f);
  blur_rows(image.blur(), source.may_be_masked(), blurred_along_x + radius * pitch, 0, pitch,
            tile.cells(), 1, levels, 0);
  std::fill_n(levels - kMargin, kMargin, masked_level());
  std::fill_n(levels + tile.cells(), kMargin, masked_level());
  fill_ring(tile, levels, masked_level(),
            {tile.left == 0, tile.left + tile.width == source.width, tile.top == 0,
             tile.top + tile.height == source.height});
}

// Moves one direction's ring edges from the planes to their list.
void TileWeights::take_ring_edges(const Tile& tile, int direction) {
  u32* const weights = weights_.data() + direction * plane_size_;
  RingEdge* out = ring_edges_.data() + ring_edge_count_;
  for (const bool owned : {true, false}) {
    const int dx = owned ? step_x(direction) : -step_x(direction);
    const int dy = owned ? step_y(direction) : -step_y(direction);
    const int to_owner = owned ? 0 : -tile.offset(direction);
    const auto take = [&](int cell) {
      *out = {u16(cell), u8(direction), owned, weights[cell + to_owner]};
      out += out->weight != kAbsentWeight;
      weights[cell + to_owner] = kAbsentWeight;
    };
    for (int x = 0; dy != 0 && x < tile.width; ++x)
      take(tile.cell(x, dy < 0 ? 0 : tile.height - 1));
    for (int y = 0; dx != 0 && y < tile.height; ++y)
      take(tile.cell(dx < 0 ? 0 : tile.width - 1, y));
  }
  ring_edge_count_ = out - ring_edges_.data();
  fill_ring(tile, weights, kAbsentWeight);
}

void TileWeights::compute(const RowBlur& image, const Tile& tile, int directions) {
  const int cells = divide_up(tile.cells() + 1, Tile::kLanes) * Tile::kLanes;
  plane_size_ = cells;
  float* const levels = smooth_.data() + kMargin;
  const int spacing = cells + kMargin;
  const int colours = image.source().colours;
  for (int first = 0; first < colours;) {
    const int count = colours - first >= kChannelsAtOnce ? kChannelsAtOnce : 1;
    for (int i = 0; i < count; ++i) blur_channel(image, tile, first + i, levels + i * spacing);
    for (int direction = 0; direction < directions; ++direction) {
      const std::size_t plane = direction * plane_size_;
      const Operands operands{levels, spacing, tile.offset(direction), cells, &weights_[plane]};
      if (count == 1)
        add_channels<1>(operands, first == 0, first + count == colours);
      else
        add_channels<kChannelsAtOnce>(operands, first == 0, first + count == colours);
    }
    first += count;
  }
  ring_edge_count_ = 0;
  for (int direction = 0; direction < directions; ++direction) take_ring_edges(tile, direction);
  fill_ring(tile, levels, masked_level());
}

}  // namespace felzen
