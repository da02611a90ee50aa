#include "cuda/regions/painter.hpp"

#include <type_traits>

#include "cuda/core/colour.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

using Colour = decltype(Rgb::bits);
constexpr Colour kYellow = 0x00ffff;

template <class Level>
FELZEN_HD Colour colour_of(const Source& source, Level level) {
  if (source.colours >= 3) return Rgb::of(level(0), level(1), level(2)).bits;
  const float grey = level(0);
  return Rgb::of(grey, grey, grey).bits;
}

struct MeanColours {
  const Source* source;
  RegionSums sums;
  Colour* palette;

  FELZEN_HD void operator()(std::size_t label) const {
    palette[label] =
        colour_of(*source, [&](int c) { return source->to_level(sums.mean(u32(label), c)); });
  }
};

struct Canvas {
  const i32* labels;
  int width;
  u8* rgb;

  template <class Pick>
  FELZEN_HD void fill(int y, int begin, int end, Pick pick) const {
    const std::size_t row = std::size_t(y) * width;
    u8* out = rgb + 3 * (row + begin);
    for (int x = begin; x < end; ++x) {
      const i32* const label = labels + row + x;
      const Colour colour = *label < 0 ? 0 : pick(x, label);
      for (int c = 0; c < 3; ++c) *out++ = u8(colour >> 8 * c);
    }
  }
};

// Without a palette, each label's hash is its colour.
struct FillSegments {
  Canvas canvas;
  const Colour* palette;
  u32 last_label;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Canvas local = canvas;
    const Colour* const colours = palette;
    const u32 last = last_label;
    local.fill(y, begin, end, [=](int /*x*/, const i32* label) {
      return colours ? colours[lesser(u32(*label), last)]
                     : hash(hash(u64(*label) + 1)) >> 8 | 0x202020;
    });
  }
};

template <class T>
struct DrawOutlines {
  Canvas canvas;
  const Source* calibrated;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Source source = *calibrated;
    const Canvas local = canvas;
    const int below = y + 1 < source.height ? source.width : 0;
    const bool plain = std::is_same_v<T, u8> && source.samples_are_levels() && source.colours >= 3;
    local.fill(y, begin, end, [&](int x, const i32* label) {
      const auto byte = [&](int c) {
        return u32(*source.address<T>(x, y, source.stored_channel(c))) << 8 * c;
      };
      const Colour own = plain ? byte(0) | byte(1) | byte(2)
                               : colour_of(source, [&](int c) { return source.level<T>(x, y, c); });
      return select((label[x + 1 < source.width] != *label) | (label[below] != *label), kYellow,
                    own);
    });
  }
};

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the canvas writes `rgb`.
void Painter::paint(const Source& source, const Source* calibrated, const i32* labels, Style style,
                    u8* rgb, u32 room) {
  Canvas canvas{labels, source.width, rgb};
  if (style == Style::boundaries) {
    visit_sample_type(source.type, [&](auto zero) {
      for_each_span(executor_, source.width, source.height, 1,
                    DrawOutlines<decltype(zero)>{canvas, calibrated});
    });
    return;
  }
  Colour* palette = nullptr;
  if (style == Style::mean) {
    const RegionSums sums = summer_.sum(source, labels, room);
    room = sums.labels;
    canvas.labels = sums.index;
    palette = palette_.reserve(sums.labels);
    for_each(executor_, sums.labels, MeanColours{calibrated, sums, palette});
  }
  for_each_span(executor_, source.width, source.height, 1, FillSegments{canvas, palette, room - 1});
}

}  // namespace felzen
