#include "cuda/regions/colour_spaces.hpp"

#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

constexpr u32 kOpaque = 0xff000000;

template <ColourSpace kSpace>
struct Convert {
  const Rgb* rgb;
  const Lab* lab;
  Rgb* pixels;

  FELZEN_HD static Rgb hsv(float r, float g, float b) {
    const float value = greater(r, greater(g, b));
    const float spread = value - lesser(r, lesser(g, b));
    float turn = r - g + 4 * spread;
    if (value == g) turn = b - r + 2 * spread;
    if (value == r) turn = g - b + (g < b ? 6 * spread : 0);
    return Rgb::of(turn * (255.f / 6) / greater(spread, 1.f), 255 * spread / greater(value, 1.f),
                   value);
  }

  FELZEN_HD Rgb converted(std::size_t i) const {
    const auto r = float(rgb[i].channel(0));
    const auto g = float(rgb[i].channel(1));
    const auto b = float(rgb[i].channel(2));
    const auto grey = float(rgb[i].grey());
    if constexpr (kSpace == ColourSpace::hsv) return hsv(r, g, b);
    if constexpr (kSpace == ColourSpace::hue) return {hsv(r, g, b).channel(0) * 0x010101u};
    if constexpr (kSpace == ColourSpace::intensity) return Rgb::of(grey, grey, grey);
    if constexpr (kSpace == ColourSpace::lab)
      return Rgb::of(float(lab[i].l()) * 0.6375f, float(lab[i].a()) / 4, float(lab[i].b()) / 4);
    const float scale = 255 / (r + g + b + 3);
    return Rgb::of((r + 1) * scale, (g + 1) * scale, grey);
  }

  FELZEN_HD void operator()(std::size_t i) const {
    pixels[i].bits = select(rgb[i].masked(), 0, converted(i).bits | kOpaque);
  }
};

struct FindBins {
  PixelMap<Rgb> image;
  u32* bins;

  // Eight directions of the gradient, by four strengths.
  FELZEN_HD static u32 texture(int dx, int dy) {
    const int strength = abs(dx) + abs(dy);
    return u32(dx < 0) + 2 * u32(dy < 0) + 4 * u32(abs(dx) < abs(dy)) +
           8 * (u32(strength >= 4) + u32(strength >= 12) + u32(strength >= 36));
  }

  FELZEN_HD static u32 bins_of(Rgb own, Rgb left, Rgb right, Rgb above, Rgb below) {
    const auto level = [own](Rgb pixel, int c) {
      return Rgb{select(pixel.bits != 0, pixel.bits, own.bits)}.channel(c);
    };
    u32 packed = 0;
    FELZEN_UNROLL_ALWAYS
    for (int c = 0; c < 3; ++c) {
      packed |= u32(own.channel(c) >> 3) << 5 * c;
      packed |= texture(level(right, c) - level(left, c), level(below, c) - level(above, c))
                << 5 * (3 + c);
    }
    return packed;
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Rgb* const above = image.row(greater(y - 1, 0));
    const Rgb* const row = image.row(y);
    const Rgb* const below = image.row(lesser(y + 1, image.height - 1));
    u32* const to = bins + std::size_t(y) * image.width;
    const int last = image.width - 1;
    const int inner_end = lesser(end, last);
    FELZEN_SIMD
    for (int x = greater(begin, 1); x < inner_end; ++x)
      to[x] = bins_of(row[x], row[x - 1], row[x + 1], above[x], below[x]);
    if (begin == 0) to[0] = bins_of(row[0], row[0], row[lesser(1, last)], above[0], below[0]);
    if (end > last && last > 0)
      to[last] = bins_of(row[last], row[last - 1], row[last], above[last], below[last]);
  }
};

template <ColourSpace kSpace>
void convert_to(Executor& executor, const PixelMap<Rgb>& rgb, const Lab* lab, Rgb* pixels) {
  for_each_vectorised(executor, rgb.pixels(), Convert<kSpace>{rgb.data, lab, pixels});
}

}  // namespace

ConvertedImage ColourConverter::convert(const PixelMap<Rgb>& rgb, const PixelMap<Lab>& lab,
                                        ColourSpace space) {
  const Executor::Stage stage(executor_, "colour space");
  constexpr decltype(&convert_to<ColourSpace::hsv>) kConverters[] = {
      convert_to<ColourSpace::hsv>, convert_to<ColourSpace::lab>,
      convert_to<ColourSpace::rg_intensity>, convert_to<ColourSpace::hue>,
      convert_to<ColourSpace::intensity>};
  kConverters[int(space)](executor_, rgb, lab.data, pixels_.reserve(rgb.pixels()));
  const PixelMap<Rgb> pixels{pixels_.data(), rgb.width, rgb.height};
  for_each_span_vectorised(executor_, rgb.width, rgb.height, 1,
                           FindBins{pixels, bins_.reserve(rgb.pixels())});
  return {pixels, {bins_.data(), rgb.width, rgb.height}};
}

}  // namespace felzen
