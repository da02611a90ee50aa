#include "cuda/regions/painter.hpp"

#include <type_traits>

#include "cuda/core/colour.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

using Colour = decltype(Rgb::bits);
constexpr Colour kWhite = 0xffffff;

/// `first`, with `share` 256ths of `second` mixed in.
FELZEN_HD Colour mix(Colour first, Colour second, u32 share) {
  const auto part = [=](u32 mask) {
    return ((first & mask) * (256 - share) + (second & mask) * share) >> 8 & mask;
  };
  return part(0xff00ff) | part(0x00ff00);
}

// Consecutive labels are often neighbours, so each channel takes a large irrational step.
FELZEN_HD Colour colour_of_label(i32 label) {
  const auto channel = [=](u32 step) { return 32 + (((u32(label) + 1) * step >> 24) * 7 >> 3); };
  return channel(0xd1b54a33) | channel(0xabc98389) << 8 | channel(0x8cb92ba7) << 16;
}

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

struct FillSegments {
  Canvas canvas;
  const Colour* palette;
  u32 last_label;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Canvas local = canvas;
    const Colour* const colours = palette;
    const u32 last = last_label;
    local.fill(y, begin, end, [=](int /*x*/, const i32* label) {
      return colours ? colours[lesser(u32(*label), last)] : colour_of_label(*label);
    });
  }
};

// A light line beside a dark one shows on any background.
template <class T>
struct DrawOutlines {
  Canvas canvas;
  const Source* calibrated;
  bool tinted;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Source source = *calibrated;
    const Canvas local = canvas;
    const int below = y + 1 < source.height ? source.width : 0;
    const int above = y > 0 ? -source.width : 0;
    const bool tint = tinted;
    const bool plain = std::is_same_v<T, u8> && source.samples_are_levels() && source.colours >= 3;
    local.fill(y, begin, end, [&](int x, const i32* label) {
      const auto byte = [&](int c) {
        return u32(*source.address<T>(x, y, source.stored_channel(c))) << 8 * c;
      };
      const Colour own = plain ? byte(0) | byte(1) | byte(2)
                               : colour_of(source, [&](int c) { return source.level<T>(x, y, c); });
      const bool on_line = (label[x + 1 < source.width] != *label) | (label[below] != *label);
      if (tint) return mix(mix(own, colour_of_label(*label), 112), 0, select(on_line, 96, 0));
      const bool in_shadow = (label[-(x > 0)] != *label) | (label[above] != *label);
      return mix(own, select(on_line, kWhite, 0), select(on_line, 176, select(in_shadow, 144, 0)));
    });
  }
};

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): the canvas writes `rgb`.
void Painter::paint(const Source& source, const Source* calibrated, const i32* labels, Style style,
                    u8* rgb, u32 room) {
  Canvas canvas{labels, source.width, rgb};
  if (style == Style::boundaries || style == Style::overlay) {
    visit_sample_type(source.type, [&](auto zero) {
      for_each_span(executor_, source.width, source.height, 1,
                    DrawOutlines<decltype(zero)>{canvas, calibrated, style == Style::overlay});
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
